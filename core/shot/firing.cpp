#include "core/shot/firing.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/errors.hpp"
#include "core/base/first_error.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/shot/shot_book.hpp"
#include "core/status/archive_status.hpp"
#include "core/status/status_record.hpp"

namespace ringside::shot {
namespace {

using status::ArchiveState;

std::vector<status::ArchiveStatus> live_archivers(const ring::Observer& ring) {
  std::vector<status::ArchiveStatus> statuses;
  for (status::ArchiverOnRing& archiver : status::archivers_on(ring)) {
    if (archiver.alive) statuses.push_back(std::move(archiver.status));
  }
  return statuses;
}

bool is_passed_on(const ring::Observer& ring) {
  return std::ranges::any_of(ring.snapshot().consumers, [](const ring::ConsumerSnapshot& each) {
    const status::Role role = status::role_in(status::status_record_of(each));
    return each.presence == ring::Presence::alive &&
           (role == status::Role::relay || role == status::Role::bridge);
  });
}

/// Makes the shot's folder first, so that it shows the cameras that then record nothing.
Label booked_label(const Firing& firing, const Firing::Together& together) {
  Booking booking{firing.label, firing.time, together.pre, together.post, firing.rings};
  for (const std::string& name : firing.rings) {
    const auto ring = ring::Observer::find(name);
    for (const auto& archiver :
         ring ? live_archivers(*ring) : std::vector<status::ArchiveStatus>{}) {
      if (!archiver.together || archiver.rearms || archiver.state != ArchiveState::armed) continue;
      booking.armed = recording::Numbered::parse(archiver.folder.parent_path().filename(), "shot");
    }
  }
  const BookedShot shot = book_shot(together.shots, booking);
  if (shot.time && std::chrono::abs(firing.time - *shot.time) >= same_moment) {
    firing.on_warning(fmt::format(
        "this falls inside shot {}, at {}, and so does not move its time zero: to do that, use "
        "`annotate --t0-offset`",
        shot.name.number, format_duration(firing.time - *shot.time)));
  }
  if (firing.on_filed) firing.on_filed(shot.name.number, together.shots / shot.name.name("shot"));
  return {{shot.name.number, firing.label.metadata}, shot.name.take};
}

void fire_one(const Firing& firing, const std::string& name, const Label& label) {
  const ring::Observer ring = ring::Observer::open(name);
  const ring::ClockAnchor& anchor = ring.info().anchor;
  const ring::Progress source = ring.progress();
  const auto time = firing.utc && !firing.together
                        ? anchor.monotonic + (*firing.utc - anchor.since_epoch) - source.lead
                        : firing.time;
  const std::vector<status::ArchiveStatus> archivers = live_archivers(ring);
  const auto armed =
      std::ranges::count(archivers, ArchiveState::armed, &status::ArchiveStatus::state);
  firing.on_fired({name, fire(ring, firing.source, time, label), static_cast<std::size_t>(armed)});

  bool is_heard = false;
  for (const status::ArchiveStatus& archiver : archivers) {
    const bool waits = archiver.state == ArchiveState::armed;
    is_heard = is_heard || waits || archiver.rearms || archiver.state == ArchiveState::recording;
    if (waits && !archiver.rearms && archiver.shot && label.number &&
        archiver.shot != label.number) {
      firing.on_warning(fmt::format("ring {} was armed as shot {}, and records it as shot {}",
                                    in_quotes(name), *archiver.shot, *label.number));
    }
  }
  if (!is_heard && !is_passed_on(ring)) {
    firing.on_warning(
        fmt::format("nothing is armed on ring {}: `ringside save` can still keep what it holds",
                    in_quotes(name)));
  }
  if (time + source.lead < source.began) {
    firing.on_warning(fmt::format("that time is before the run on ring {} began", in_quotes(name)));
  }
}

}  // namespace

void fire_all(const Firing& firing) {
  static_cast<void>(firing.label.text());  // Refused before any ring is fired.
  FirstError errors(firing.on_warning);
  Label label = firing.label;
  if (firing.together) errors.attempt([&] { label = booked_label(firing, *firing.together); });
  for (const std::string& name : firing.rings)
    errors.attempt([&] { fire_one(firing, name, label); });
  errors.rethrow();
}

}  // namespace ringside::shot
