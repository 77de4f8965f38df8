#pragma once

#include <cstdint>
#include <utility>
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

  struct Entry {
    Start start;
    std::uint64_t marks = 0;  ///< Of `layout::Descriptor::marks`.
    bool abandoned = false;
  };

  [[nodiscard]] std::uint64_t count() const noexcept { return count_; }
  [[nodiscard]] std::uint64_t first_ticket() const noexcept { return first_; }
  [[nodiscard]] const Entry& operator[](std::uint64_t ticket) const noexcept {
    return entries_[ticket & mask_];
  }
  /// The first ticket from this one on that has not been abandoned.
  [[nodiscard]] std::uint64_t open_from(std::uint64_t ticket) const noexcept {
    while (ticket != end_ && entries_[ticket & mask_].abandoned) ++ticket;
    return ticket;
  }

  /// Returns the ticket of the first of `count` new claims, each of which must then be `set`.
  /// Allocates only when more are open than ever before.
  std::uint64_t add(std::uint64_t count) {
    while (end_ + count - first_ > mask_ + 1) [[unlikely]]
      grow();
    count_ += count;
    return std::exchange(end_, end_ + count);
  }
  void set(std::uint64_t ticket, Start start, std::uint64_t marks) noexcept {
    // Field by field: copied through the stack, the entry would wait for every earlier store.
    Entry& entry = entries_[ticket & mask_];
    entry.start.position = start.position;
    entry.start.offset = start.offset;
    entry.marks = marks;
    entry.abandoned = false;
  }

  /// Removes the first `count` claims, the last of which has the ticket `last`.
  void remove_first(std::uint64_t count, std::uint64_t last) noexcept {
    count_ -= count;
    first_ = open_from(last + 1);
  }

  /// Moves `next` back over the abandoned claims at the end, whose bytes are free at once.
  void abandon(std::uint64_t ticket, Start& next) noexcept {
    --count_;
    entries_[ticket & mask_].abandoned = true;
    while (end_ != first_ && entries_[(end_ - 1) & mask_].abandoned) {
      next = entries_[--end_ & mask_].start;
    }
    first_ = open_from(first_);
  }

 private:
  [[gnu::noinline]] void grow() {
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
