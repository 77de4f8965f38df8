#pragma once

#include <algorithm>

#include "core/os/scheduling.hpp"

namespace ringside::ring {

/// The start that one side of a dense stream gives the other. At its heels it would take each cache
/// line while the other still needs it, and slow both.
class Headway {
 public:
  static constexpr Duration longest = std::chrono::microseconds(4);
  /// More than either side gets through in that time.
  static constexpr std::uint64_t blocks = 256;

  /// Waits without a system call, and without touching shared memory.
  static void give_until(Clock::time_point time) noexcept {
    while (Clock::now() < time) os::relax();
  }

  explicit Headway(std::uint64_t capacity) noexcept
      : quarter_of_ring_(static_cast<Duration::rep>(capacity / 4)) {}

  /// For a consumer that has caught up: `position` follows the last block that it took.
  [[nodiscard]] Duration after(std::uint64_t position, Clock::time_point published) noexcept {
    if (position < since_position_ + blocks) return headway_;
    const Duration interval =
        (published - since_) / static_cast<Duration::rep>(position - since_position_);
    const bool dense = interval > Duration{} && interval < dense_interval;
    // The ring must not fill meanwhile.
    headway_ = dense ? std::min(longest, interval * quarter_of_ring_) : Duration{};
    since_position_ = position;
    since_ = published;
    return headway_;
  }

 private:
  /// A few times what a cache line takes from one core to another.
  static constexpr Duration dense_interval = std::chrono::nanoseconds(500);

  Duration::rep quarter_of_ring_;
  std::uint64_t since_position_ = 0;
  Clock::time_point since_{};
  Duration headway_{};
};

}  // namespace ringside::ring
