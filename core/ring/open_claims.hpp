#pragma once

#include <cstdint>
#include <vector>

namespace ringside::ring {

/// The producer's claims that are neither committed nor abandoned, in claim order.
class OpenClaims {
 public:
  /// Where a claim starts in the arena.
  struct Start {
    std::uint64_t position = 0;  ///< Counts bytes since the run began.
    std::uint64_t offset = 0;    ///< The same, wrapped.
  };

  [[nodiscard]] std::uint64_t count() const noexcept { return count_; }
  [[nodiscard]] bool is_first(std::uint64_t ticket) const noexcept { return ticket == first_; }
  [[nodiscard]] const Start& first() const noexcept { return entries_[first_ & mask_].start; }
  /// Of `layout::Descriptor::marks`.
  [[nodiscard]] std::uint64_t& marks(std::uint64_t ticket) noexcept {
    return entries_[ticket & mask_].marks;
  }
  /// The ticket of the open claim after this one.
  [[nodiscard]] std::uint64_t after(std::uint64_t ticket) const noexcept {
    do {
      ++ticket;
    } while (ticket != end_ && entries_[ticket & mask_].abandoned);
    return ticket;
  }

  /// Returns the claim's ticket. Allocates only when more are open than ever before.
  std::uint64_t add(Start start, std::uint64_t marks) {
    if (end_ - first_ > mask_) grow();
    entries_[end_ & mask_] = {.start = start, .marks = marks, .abandoned = false};
    ++count_;
    return end_++;
  }

  void remove_first() noexcept {
    --count_;
    first_ = after(first_);
  }

  /// Moves `next` back over the abandoned claims at the end, whose bytes are free at once.
  void abandon(std::uint64_t ticket, Start& next) noexcept {
    --count_;
    entries_[ticket & mask_].abandoned = true;
    while (end_ != first_ && entries_[(end_ - 1) & mask_].abandoned) {
      next = entries_[--end_ & mask_].start;
    }
    if (ticket == first_ && first_ != end_) first_ = after(first_);
  }

 private:
  struct Entry {
    Start start;
    std::uint64_t marks = 0;
    bool abandoned = false;
  };

  void grow() {
    std::vector<Entry> larger(entries_.size() * 2);
    for (std::uint64_t ticket = first_; ticket != end_; ++ticket) {
      larger[ticket % larger.size()] = entries_[ticket & mask_];
    }
    entries_ = std::move(larger);
    mask_ = entries_.size() - 1;
  }

  std::vector<Entry> entries_ = std::vector<Entry>(256);
  std::uint64_t mask_ = entries_.size() - 1;
  std::uint64_t first_ = 0;
  std::uint64_t end_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace ringside::ring
