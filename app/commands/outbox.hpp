#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace ringside::cli {

/// Prints from a thread of its own, so that a pipe that nobody reads holds up no frame. When it is
/// far behind, it leaves out the oldest. It prints what is left before it goes.
class Outbox {
 public:
  void post(std::function<void()> print) {
    {
      const std::scoped_lock lock(mutex_);
      if (waiting_.size() == most_waiting) waiting_.pop_front();
      waiting_.push_back(std::move(print));
    }
    posted_.notify_one();
  }

 private:
  static constexpr std::size_t most_waiting = 1024;

  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
      const std::function<void()> print = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      print();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> waiting_;
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace ringside::cli
