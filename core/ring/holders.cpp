#include "core/ring/holders.hpp"

#include "core/ring/stamped.hpp"

namespace ringside::ring {

void Holders::refresh(std::uint64_t head) noexcept {
  // [attach] pairs with Reader::join: either this sees the newcomer, or the newcomer sees `head`.
  // That is why the result never exceeds `head`.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  free_until_ = head;
  slowest_ = nullptr;
  places_used_ = std::max(places_used_, region_->places_used());
  for (std::uint32_t place = 1; place < places_used_; ++place) {
    layout::Seat& seat = region_->seat(place);
    if (!SeatState::of(seat).holds_producer()) continue;
    const std::uint64_t cursor = seat.cursor.load(std::memory_order_acquire);  // [release]
    if (cursor < free_until_) {
      free_until_ = cursor;
      slowest_ = &seat;
    }
  }
}

void Holders::clear_the_way(std::uint64_t needed, Clock::time_point now) noexcept {
  if (now < next_probe_) return;
  next_probe_ = now + probe_interval;
  for (std::uint32_t place = 1; place < places_used_; ++place) {
    layout::Seat& seat = region_->seat(place);
    const std::uint64_t cursor = peek(seat.cursor);
    if (!SeatState::of(seat).holds_producer() || cursor >= needed) continue;
    const SeatState state = region_->probe(place);

    Stall& stall = stalls_[place];
    const std::uint64_t waits = peek(seat.waits);
    if (stall.incarnation != state.incarnation() || stall.cursor != cursor) {
      stall = {.incarnation = state.incarnation(), .cursor = cursor, .since = now, .waits = waits};
    }
    if (std::exchange(stall.waits, waits) != waits) stall.last_waited = now;
    if (now - stall.since < stall_timeout_) continue;
    // A station that only waits for another is spared: see stations/stall.hpp. But not for ever,
    // since stages can wait for each other.
    constexpr int most_timeouts = 16;
    poke(seat.overdue_at, cursor + 1);
    if (stall.last_waited > stall.since && now - stall.last_waited < stall_timeout_ &&
        (now - stall.since) / most_timeouts < stall_timeout_) {
      continue;
    }
    // [overwrite] A demoted reader must see this before it can see new bytes.
    change_state(seat, state.incarnation(), [](SeatState stalled) {
      return stalled.without(SeatState::holds).with(SeatState::demoted);
    });
  }
}

void Holders::request_wake(std::uint64_t cursor) const noexcept {
  if (slowest_ != nullptr) poke(slowest_->wake_at, cursor);
}

void Holders::charge_slowest(std::uint64_t drops) const noexcept {
  if (slowest_ != nullptr) poke(slowest_->charged, peek(slowest_->charged) + drops);
}

std::size_t Holders::count_consumers() const noexcept {
  std::size_t count = 0;
  for (std::uint32_t place = 1; place < layout::places; ++place) {
    if (region_->probe(place).phase() == SeatState::Phase::active &&
        peek(region_->telemetry(place).delivery) != static_cast<std::uint64_t>(Delivery::latest)) {
      ++count;
    }
  }
  return count;
}

}  // namespace ringside::ring
