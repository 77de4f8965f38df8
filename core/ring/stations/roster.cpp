#include "core/ring/stations/roster.hpp"

namespace ringside::ring {

Roster::Roster(const Region& region, ParticipantId self, std::string_view name, bool groups_only)
    : region_(&region), self_(self), name_(valid_utf8(name)), groups_only_(groups_only) {
  members_.reserve(layout::places);
}

const std::vector<Roster::Member>& Roster::members() {
  members_.clear();
  const std::uint32_t used = region_->places_used();
  for (std::uint32_t place = 1; place < used; ++place) {
    const layout::Seat& seat = region_->seat(place);
    const SeatState state = SeatState::of(seat);
    if (place == self_.place || !state.has_entry()) continue;
    Known& known = known_[place];
    if (known.incarnation != state.incarnation()) {
      const layout::Telemetry& telemetry = region_->telemetry(place);
      known = {.incarnation = state.incarnation(),
               .belongs = telemetry.group.load() == name_ ||
                          (!groups_only_ && telemetry.name.load() == name_)};
    }
    if (!known.belongs) continue;
    // One whose account is changing too fast to read is taken to have released nothing yet.
    const Account account = read_account(seat).value_or(Account{});
    if (state.still_seated(seat)) members_.push_back({place, state, account});
  }
  return members_;
}

void Roster::probe() const noexcept {
  for (const Member& member : members_) static_cast<void>(region_->probe(member.place));
}

}  // namespace ringside::ring
