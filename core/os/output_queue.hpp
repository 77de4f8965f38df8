#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

namespace ringside::os {

/// Text on its way to a descriptor that may block for ever: a full pipe, a paused terminal or a
/// stalled disk. Any thread may use it.
class OutputQueue {
 public:
  /// With `capacity` bytes unwritten, `offer` leaves text out.
  explicit OutputQueue(int descriptor, std::size_t capacity = std::size_t{1} << 20U);
  OutputQueue(const OutputQueue&) = delete;
  OutputQueue& operator=(const OutputQueue&) = delete;
  /// Abandons what is not yet written.
  ~OutputQueue();

  /// From now on a thread of its own writes. Until then, only `flush` does.
  void start_thread();
  /// Never waits. False if the text was left out, which happens only once the thread runs.
  [[nodiscard]] bool offer(std::string_view text);
  /// The same for text that is never left out.
  void add(std::string_view text);
  /// Waits until all is written or has failed. If the thread makes no headway for two seconds and
  /// `may_give_up` says so, the rest fails with ETIMEDOUT.
  void flush(const std::function<bool()>& may_give_up = {});
  /// The errno value of the first write that failed, or 0.
  [[nodiscard]] int error() const;

 private:
  struct State;
  std::shared_ptr<State> state_;  ///< Shared with the thread, which may be stuck in a write.
  std::size_t capacity_;
};

}  // namespace ringside::os
