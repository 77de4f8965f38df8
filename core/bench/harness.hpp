#pragma once

#include <cstring>
#include <thread>

#include "core/bench/stage.hpp"
#include "core/os/scheduling.hpp"

// The two loops that every transport is measured with. They are templates so that the measuring
// costs no call. A transport is a class `Link`, made from the trial before the workers start, with:
//
//   Link::Sender(Link&)
//     void ready()                  Called once every receiver has been made.
//     void send(count, size, fill)  Calls fill(std::span<std::byte>) on each; publishes them.
//   Link::Receiver(Link&, index)
//     void receive(read)            Waits; calls read(std::span<const std::byte>) on one or more.
//
// The producer writes every byte of a message, and its number in the first and last eight.
// Latency runs from when that is done until a consumer has read the first eight.
namespace ringside::bench {

inline constexpr std::uint64_t end_of_stream = UINT64_MAX;

template <class Sender>
class SendingLoop {
 public:
  SendingLoop(Stage& stage, Sender& sender) : stage_(stage), sender_(sender) {}

  void run() {
    const Trial& trial = stage_.trial();
    due_ = Clock::now() + std::chrono::milliseconds(2);
    send_until(stage_.warm_up());
    bytes_ = 0;
    stage_.meter(0).start();
    // Often enough to stop in time, and seldom enough that asking costs nothing.
    const std::uint64_t step = trial.size > 4096 ? 16 : 1024;
    while (sent_ < stage_.limit() && !stage_.time_is_up()) {
      send_until(std::min(stage_.limit(), sent_ + step));
    }
    if (trial.arrivals == Arrivals::silence) {
      const Clock::time_point end = Clock::now() + trial.length.duration;
      while (Clock::now() < end && !stage_.called_off()) {
        os::sleep_until(std::min(end, Clock::now() + std::chrono::milliseconds(100)));
      }
    }
    stage_.meter(0).stop();
    stage_.counts(0) = {.messages = sent_, .bytes = bytes_, .wrong = 0};
    sender_.send(1, trial.size, [](std::span<std::byte> message) {
      std::memcpy(message.data(), &end_of_stream, 8);
    });
  }

 private:
  void send_until(std::uint64_t end) {
    const Trial& trial = stage_.trial();
    if (trial.rate_hz == 0) {
      send(end, trial.send_batch);
      return;
    }
    while (sent_ < end) {
      const std::uint64_t turn = sent_ / trial.burst;
      Clock::time_point now = Clock::now();
      while (now < due_) now = Clock::now();
      send(std::min(stage_.limit(), sent_ + trial.burst), 1);
      stage_.turns()[turn] = Clock::now() - now;
      due_ += stage_.pause_after(turn);
    }
  }

  void send(std::uint64_t end, std::uint64_t batch) {
    const std::byte* const source = stage_.source();
    const std::span<Clock::time_point> trace = stage_.trace(0);
    std::uint64_t number = sent_;
    while (number < end) {
      const std::size_t count = std::min(batch, end - number);
      const std::size_t size = stage_.size_of(number);
      bytes_ += count * size;
      sender_.send(count, size, [&](std::span<std::byte> message) {
        std::memcpy(message.data(), source, size);
        std::memcpy(message.data() + size - 8, &number, 8);
        std::memcpy(message.data(), &number, 8);
        if (!trace.empty()) trace[number] = Clock::now();
        ++number;
      });
    }
    sent_ = number;
  }

  Stage& stage_;
  Sender& sender_;
  std::uint64_t sent_ = 0;
  std::uint64_t bytes_ = 0;
  Clock::time_point due_{};
};

template <class Receiver>
void run_receiving_loop(Stage& stage, Receiver& receiver, std::size_t worker) {
  const std::span<Clock::time_point> trace = stage.trace(worker);
  const std::uint64_t warm_up = stage.warm_up();
  std::uint64_t expected = 0;
  std::uint64_t wrong = 0;
  std::uint64_t squares = 0;
  const bool shared = stage.trial().shared;
  bool ended = false;
  while (!ended) {
    receiver.receive([&](std::span<const std::byte> message) {
      std::uint64_t first = 0;
      std::memcpy(&first, message.data(), 8);
      if (first == end_of_stream) [[unlikely]] {
        ended = true;
        return;
      }
      if (expected < trace.size()) trace[expected] = Clock::now();
      std::uint64_t last = first;
      if (message.size() >= 16) std::memcpy(&last, message.data() + message.size() - 8, 8);
      if (shared) squares += first * first;
      wrong += std::uint64_t{first != last || (first != expected && !shared)};
      if (++expected == warm_up) [[unlikely]]
        stage.meter(worker).start();
    });
  }
  stage.meter(worker).stop();
  stage.counts(worker) = {.messages = expected, .bytes = 0, .wrong = wrong, .squares = squares};
}

template <class Link>
[[nodiscard]] Sample measure_over(const Trial& trial) {
  Stage stage(trial);
  Link link(trial);
  return stage.perform([&](std::size_t worker) {
    if (worker == 0) {
      typename Link::Sender sender(link);
      stage.await_the_others();
      sender.ready();
      SendingLoop(stage, sender).run();
    } else {
      typename Link::Receiver receiver(link, worker - 1);
      stage.await_the_others();
      run_receiving_loop(stage, receiver, worker);
    }
  });
}

}  // namespace ringside::bench
