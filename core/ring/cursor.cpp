#include "core/ring/cursor.hpp"

#include "core/ring/stamped.hpp"

namespace ringside::ring {

Cursor::Cursor(const Membership& member) noexcept : member_(&member), seat_(&member.seat()) {}

void Cursor::start_at(std::uint64_t first) noexcept {
  position_ = first;
  account_ = {.first = first, .cursor = first};
  stage();
  seat_->cursor.store(first, std::memory_order_release);  // [release]
}

void Cursor::stage() noexcept {
  tally_ ^= 1U;
  stage_account(*seat_, tally_, account_);
}

void Cursor::wake_producer() const noexcept {
  poke(seat_->wake_at, layout::never);
  member_->region()->control().room_made.wake();
}

}  // namespace ringside::ring
