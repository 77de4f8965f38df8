#pragma once

#include <deque>
#include <list>

#include "core/ring/cursor.hpp"

namespace ringside::ring {

/// The books of blocks that a consumer took ahead of its position. Like any other, such a block is
/// counted when the cursor passes it.
class UrgentLane {
 public:
  /// The next sequence to look at for urgent blocks.
  std::uint64_t scanned = 0;

  [[nodiscard]] detail::Hold& take_early(const BlockView& block);
  [[nodiscard]] bool is_next(std::uint64_t sequence) const noexcept {
    return !ahead_.empty() && ahead_.front()->sequence == sequence;
  }
  [[nodiscard]] std::uint64_t count_before(std::uint64_t end) const noexcept;

  /// Moves the cursor's position over the first block that was taken early.
  void catch_up(Cursor& cursor);
  /// False if the hold is not of this lane.
  bool release(detail::Hold& hold, std::uint64_t missed, std::uint64_t skipped,
               Cursor& cursor) noexcept;

 private:
  struct Early {
    detail::Hold hold;
    std::uint64_t sequence = 0;
    bool released = false;
    detail::Hold* stand_in = nullptr;  ///< Keeps the cursor back once the position has passed it.
  };
  using Place = std::list<Early>::iterator;

  void settle(Place early, Cursor& cursor) noexcept;

  std::list<Early> open_;
  std::list<Early> spare_;
  std::deque<Place> ahead_;
};

}  // namespace ringside::ring
