#pragma once

#include "core/ring/layout.hpp"

// Entries of shared memory that are rewritten while others may read them.
namespace ringside::ring {

/// Runs `write` between clearing the stamp and setting it. A writer that dies leaves it `cleared`.
template <class Write>
void write_stamped(layout::Word& stamp, std::uint64_t value, Write write,
                   std::uint64_t cleared = 0) noexcept {
  stamp.store(cleared, std::memory_order_relaxed);
  std::atomic_thread_fence(std::memory_order_release);  // [restamp] pairs with read_stamped
  write();
  stamp.store(value, std::memory_order_release);  // [stamp] pairs with read_stamped
}

/// Runs `read` if the stamp is `value`. True if what it read is whole.
template <class Read>
[[nodiscard]] bool read_stamped(const layout::Word& stamp, std::uint64_t value, Read read) {
  if (stamp.load(std::memory_order_acquire) != value) return false;  // [stamp]
  read();
  std::atomic_thread_fence(std::memory_order_acquire);  // [restamp]
  return stamp.load(std::memory_order_relaxed) == value;
}

/// For a word whose order something else settles.
[[nodiscard]] inline std::uint64_t peek(const layout::Word& word) noexcept {
  return word.load(std::memory_order_relaxed);
}

inline void poke(layout::Word& word, std::uint64_t value) noexcept {
  word.store(value, std::memory_order_relaxed);
}

/// Times are stored as two's complement, and their arithmetic must survive garbage.
[[nodiscard]] inline std::uint64_t to_word(Clock::time_point time) noexcept {
  return static_cast<std::uint64_t>(time.time_since_epoch().count());
}

[[nodiscard]] inline Clock::time_point to_time(std::uint64_t word) noexcept {
  return Clock::time_point(Duration(static_cast<std::int64_t>(word << 2U) >> 2U));
}

[[nodiscard]] inline Drops peek(const std::array<layout::Word, Drops::max_causes>& words) noexcept {
  Drops drops;
  for (std::size_t cause = 0; cause < words.size(); ++cause) {
    drops.by_cause[cause] = peek(words[cause]);
  }
  return drops;
}

}  // namespace ringside::ring
