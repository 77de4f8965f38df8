#include "core/shot/filing.hpp"

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/shot/shot_book.hpp"
#include "core/shot/waiting.hpp"

namespace ringside::shot {
namespace {

/// Its own ring too, so that the number reaches whoever pulls that from another host.
void fire_cameras(const std::vector<std::string>& cameras, Clock::time_point time, Filing& filing) {
  for (const std::string& camera : cameras) {
    try {
      fire(ring::Observer::open(camera), filing.trigger.source, time, filing.label);
    } catch (const Error& error) {
      filing.warnings.push_back(
          fmt::format("{} was not fired, as {}", in_quotes(camera), error.what()));
    }
  }
}

void file_with_others(Filing& filing, const ring::Observer& ring, const ArchiveOptions& options,
                      const recording::Folder* armed) {
  const Duration lead = ring.progress().lead;
  Booking booking{.label = filing.label,
                  .time = filing.trigger.time - lead,
                  .pre = options.pre,
                  .post = options.post.value_or(options.duration.value_or(Duration{})),
                  .cameras = options.shot.rings,
                  .least_number = options.rearm ? options.shot.number.value_or(0) : 0,
                  .camera = ring.info().name};
  if (armed != nullptr) {
    booking.armed = recording::Numbered::parse(armed->path().parent_path().filename(), "shot");
  }
  const BookedShot shot = book_shot(options.shots_folder, booking);
  // With its take it has the shot's time already, and no second passage between clocks blurs it.
  const bool is_exact =
      filing.label.take != 0 &&
      std::chrono::abs(shot.time.value_or(booking.time) - booking.time) < same_moment;
  filing.label.number = shot.name.number;
  filing.label.take = shot.name.take;
  if (!is_exact) {
    filing.trigger.time = shot.time.value_or(booking.time) + lead;
  }
  if (shot.is_new && options.together) fire_cameras(options.shot.rings, booking.time, filing);
  if (shot.name == booking.armed) return;
  filing.folder.emplace(
      recording::Folder::claim(options.shots_folder / shot.name.name("shot") / booking.camera));
}

}  // namespace

Filing file_shot(const ring::Trigger& trigger, const ring::Observer& ring,
                 const ArchiveOptions& options, const recording::Folder* armed) {
  Filing filing{.folder = {}, .label = Label::of(trigger), .trigger = trigger};
  std::optional<std::uint64_t> own = options.shot.number;
  if (armed != nullptr && armed->number()) own = armed->number();
  const bool renumbers = filing.label.number && filing.label.number != own;
  if (renumbers && own && !options.rearm) {
    filing.warnings.push_back(fmt::format("it was armed as shot {}, but the trigger says {}", *own,
                                          *filing.label.number));
  }
  if (options.together || (renumbers && !options.shot.rings.empty())) {
    file_with_others(filing, ring, options, armed);
  } else if (renumbers && !options.shots_folder.empty()) {
    filing.folder.emplace(
        recording::Folder::claim_numbered(options.shots_folder, "shot", filing.label.number));
  }
  if (renumbers && options.replaceable) note_armed(options.shots_folder, 0);
  if (!filing.label.number) filing.label.number = own;
  return filing;
}

}  // namespace ringside::shot
