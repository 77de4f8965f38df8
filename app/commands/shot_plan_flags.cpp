#include "app/commands/shot_plan_flags.hpp"

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/doctor/compression.hpp"
#include "core/frame/pixels.hpp"
#include "core/frame/slots.hpp"
#include "core/frame/stream.hpp"
#include "core/profile/profile.hpp"
#include "core/ring/name.hpp"
#include "core/ring/observe/observer.hpp"

namespace ringside::cli {

void ShotPlanFlags::declare(Flags& flags) {
  flags.duration("--duration", duration);
  flags.duration("--pre", pre);
  flags.text("--out", out);
  flags.text("--profile", profile);
  flags.parsed("--size", size, profile::parse_image_size);
  flags.parsed("--format", format, frame::parse_pixel_format);
  flags.parsed("--rate", rate_hz, profile::parse_rate);
  flags.count("--slots", slots, 2);
  declare_ring(flags, ring);
}

ShotPlanFlags ShotPlanFlags::for_camera(const site::Site& site, const site::Camera& camera) const {
  ShotPlanFlags own;
  own.ring = camera.name;
  own.pre = pre.value_or(site.its_shots().time("--pre"));
  own.duration = duration.value_or(site.its_shots().post());
  if (ring::Observer::find(camera.name)) return own;
  const profile::Choice chosen = site::frames_chosen_in(camera.source);
  own.profile = chosen.name_or_file;
  own.size = chosen.size;
  own.format = chosen.format;
  own.rate_hz = chosen.rate_hz;
  if (const auto text = camera.source.value("--slots")) own.slots = parse_count(*text);
  if (own.profile || (own.size && own.rate_hz)) return own;
  throw bad_input("the size or rate of {} is not known: bring the site up first",
                  in_quotes(camera.name));
}

doctor::ShotPlan ShotPlanFlags::plan() const {
  if (!duration) throw bad_input("go or no-go depends on the shot's length: give --duration");
  doctor::ShotPlan plan{.pre = pre.value_or(Duration{}), .duration = *duration};
  std::optional<std::uint64_t> claimed;
  if (profile) {
    const profile::Profile loaded = profile::load_profile(*profile);
    plan.image = {loaded.width.value_or(0), loaded.height.value_or(0),
                  loaded.format.value_or(PixelFormat::mono8)};
    plan.rate_hz = loaded.rate_hz.value_or(0);
  } else if (const auto running = size ? std::nullopt : ring::Observer::find(ring)) {
    plan.image = frame::stream_of(running->info()).value_or(StreamInfo{}).image;
    plan.rate_hz = running->info().rate_hz;
    plan.slots = running->info().capacity;
    if (!format) plan.compression_ratio = doctor::measure_compression(*running);
    claimed = plan.slots - running->history();
  }
  if (size) plan.image = {size->first, size->second, plan.image.format};
  if (format) plan.image = {plan.image.width, plan.image.height, *format};
  plan.rate_hz = rate_hz.value_or(plan.rate_hz);
  if (plan.image.width == 0 || plan.rate_hz <= 0) {
    throw bad_input("the frames' size or rate is not known: give --profile, or --size and --rate");
  }
  frame::check_layout(plan.image);
  if (plan.slots == 0) {
    plan.slots = frame::default_slots({.slot_bytes = frame::slot_bytes(plan.image),
                                       .rate_hz = plan.rate_hz,
                                       .free_bytes = ring::free_shared_memory()});
  }
  plan.slots = slots.value_or(plan.slots);
  // A source that is not running may be a camera. The default slots allow for one.
  plan.claimed =
      std::min(plan.slots / 2, claimed.value_or(slots ? frame::driver_queue(plan.rate_hz) : 0));
  return plan;
}

}  // namespace ringside::cli
