#include "core/ring/stations/urgent_lane.hpp"

#include <algorithm>

namespace ringside::ring {

detail::Hold& UrgentLane::take_early(const BlockView& block) {
  if (spare_.empty()) spare_.emplace_back();
  open_.splice(open_.begin(), spare_, spare_.begin());
  Early& early = open_.front();
  early.hold.blocks.assign(1, block);
  early.sequence = block.sequence;
  early.released = false;
  early.stand_in = nullptr;
  ahead_.push_back(open_.begin());
  return early.hold;
}

std::uint64_t UrgentLane::count_before(std::uint64_t end) const noexcept {
  const auto after =
      std::ranges::lower_bound(ahead_, end, {}, [](Place at) { return at->sequence; });
  return static_cast<std::uint64_t>(after - ahead_.begin());
}

void UrgentLane::catch_up(Cursor& cursor) {
  static_cast<void>(cursor.spare());
  const Place early = ahead_.front();
  ahead_.pop_front();
  early->stand_in = &cursor.take(1, 0);
  settle(early, cursor);
}

bool UrgentLane::release(detail::Hold& hold, std::uint64_t missed, std::uint64_t skipped,
                         Cursor& cursor) noexcept {
  if (hold.blocks.size() != 1 || !hold.blocks.front().urgent) return false;
  const auto early = std::ranges::find(open_, &hold, [](Early& each) { return &each.hold; });
  if (early == open_.end()) return false;
  early->released = true;
  hold.missed = missed;
  hold.skipped = skipped;
  settle(early, cursor);
  return true;
}

void UrgentLane::settle(Place early, Cursor& cursor) noexcept {
  if (!early->released || early->stand_in == nullptr) return;
  cursor.release(*early->stand_in, early->hold.missed, early->hold.skipped);
  spare_.splice(spare_.begin(), open_, early);
}

}  // namespace ringside::ring
