#pragma once

#include "core/ring/seat.hpp"
#include "core/ring/stamped.hpp"

// How stations get past one that has stalled. The producer marks each holder that has kept it
// waiting too long, but demotes only those that are not just waiting for another. A marked station
// marks the one that it waits for, unless that holds the producer and so is the producer's to
// judge. A mark lasts until the cursor moves.
namespace ringside::ring {

[[nodiscard]] inline bool is_overdue(const layout::Seat& seat) noexcept {
  const std::uint64_t mark = peek(seat.overdue_at);
  return mark != 0 && mark - 1 == peek(seat.cursor);
}

/// False for one that other stations wait for no longer: it has died, left or stalled.
[[nodiscard]] inline bool is_at_work(const layout::Seat& seat, SeatState state) noexcept {
  return state.occupied() && (state.has(SeatState::holds) || !is_overdue(seat));
}

inline void give_up_on(layout::Seat& seat) noexcept {
  if (!SeatState::of(seat).has(SeatState::holds)) poke(seat.overdue_at, peek(seat.cursor) + 1);
}

}  // namespace ringside::ring
