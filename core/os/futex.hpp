#pragma once

#include <atomic>
#include <cstdint>

#include "ringside/types.hpp"

namespace ringside::os {

/// A word in shared memory to sleep on: a count of wakes above a bit that says someone sleeps.
/// The waker clears the bit, so a sleeper that dies costs one needless wake and no more.
class Futex {
 public:
  /// Call this, then look at the condition once more, then sleep on the value returned.
  [[nodiscard]] std::uint32_t announce_sleep() noexcept {
    const std::uint32_t announced = word_.fetch_or(sleeper, std::memory_order_relaxed) | sleeper;
    std::atomic_thread_fence(std::memory_order_seq_cst);  // [sleep] pairs with the one in `wake`
    return announced;
  }
  /// Returns at once if there has been a wake since the announcement. May return early.
  void sleep(std::uint32_t announced, Clock::time_point until) noexcept;

  /// Call this after making the condition true. Safe in a signal handler.
  void wake() noexcept {
    std::atomic_thread_fence(std::memory_order_seq_cst);  // [sleep]
    if ((word_.load(std::memory_order_relaxed) & sleeper) != 0) wake_sleepers();
  }

 private:
  static constexpr std::uint32_t sleeper = 1;
  void wake_sleepers() noexcept;

  std::atomic<std::uint32_t> word_;
};

static_assert(sizeof(Futex) == 4);

}  // namespace ringside::os
