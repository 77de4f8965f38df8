#include "core/site/health.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/frame/stream.hpp"
#include "core/os/files.hpp"
#include "core/os/process.hpp"
#include "core/ring/name.hpp"
#include "core/shot/disk_room.hpp"
#include "core/site/processes.hpp"
#include "core/status/archive_status.hpp"
#include "core/status/source_status.hpp"

namespace ringside::site {
namespace {

using Kind = Trouble::Kind;

constexpr std::uint64_t fewest_shots_left = 10;
constexpr Duration shortest_silence = std::chrono::seconds(1);

/// Looks at one run, once.
class RingCheck {
 public:
  RingCheck(const ring::Observer& ring, Duration pre, Health& health)
      : ring_(ring),
        run_(ring.snapshot()),
        archivers_(status::archivers_on(ring)),
        pre_(pre),
        health_(health) {}

  void run() {
    Health::Ring& own = health_.rings.emplace_back(Health::Ring{ring_.info().name, run_.published,
                                                                run_.dropped.total(),
                                                                status::LatestReadings::of(ring_)});
    if (run_.end != End::running) {
      return add(Kind::missing,
                 run_.end == End::producer_lost ? "its source has died" : "its run has ended");
    }
    check_source();
    check_consumers();
    check_losses();
    if (!archivers_.empty() && !archivers_.front().alive &&
        archivers_.front().status.state == status::ArchiveState::armed &&
        !archivers_.front().status.rearms) {
      add(Kind::missing, "its archiver died while it was armed: arm again");
    }
    for (const auto& [measurer, limit, tripped] : own.readings.limits) {
      if (tripped) add(Kind::limit, limit.as_tripped().describe() + " has tripped");
    }
  }

 private:
  void add(Kind kind, std::string text) {
    health_.troubles.push_back({ring_.info().name, kind, std::move(text)});
  }

  [[nodiscard]] Duration period() const {
    return ring_.info().rate_hz > 0 ? from_seconds(1 / ring_.info().rate_hz) : Duration{};
  }

  void check_source() {
    const status::SourceStatus source = status::SourceStatus::of(run_.producer);
    if (source.state == status::SourceState::reconnecting) {
      return add(Kind::bridge, fmt::format("the link to {} is down", source.server));
    }
    if (source.origin_state() == status::SourceState::disconnected)
      return add(Kind::silent, "its camera does not answer");
    if (source.origin_state() == status::SourceState::waiting_for_consumers)
      return add(Kind::silent, "its source waits for consumers");
    // One that does not run free is heard from by its watermark.
    const ring::Progress progress = ring_.progress();
    Clock::time_point heard = run_.last_published.value_or(progress.began - progress.lead);
    if (!progress.steady && progress.watermark)
      heard = std::max(heard, *progress.watermark - progress.lead);
    const Duration silence = run_.taken - heard;
    if (silence > std::max(shortest_silence, 5 * period())) {
      add(Kind::silent,
          fmt::format("nothing has come from its source for {}", format_duration(silence)));
    }
  }

  void check_consumers() {
    for (const ring::ConsumerSnapshot& consumer : run_.consumers) {
      const status::Role role = status::role_in(status::status_record_of(consumer));
      if (role != status::Role::sync && role != status::Role::archive) continue;
      if (consumer.presence != ring::Presence::alive || consumer.delivery == Delivery::latest)
        continue;
      const Duration lag = static_cast<Duration::rep>(consumer.ledger.pending) * period();
      // An armed archiver stays behind on purpose, but never by more than the ring holds.
      const Duration meant = role == status::Role::sync ? Duration{} : pre_;
      const bool is_behind =
          lag > meant && lag - meant > std::max(2 * shortest_silence, 5 * period());
      if (is_behind || consumer.ledger.pending > ring_.info().capacity) {
        add(Kind::silent, fmt::format("{} is {} behind", in_quotes(consumer.name),
                                      counted(consumer.ledger.pending, "frame")));
      }
    }
  }

  void check_losses() {
    status::Losses before;
    std::uint64_t unrecorded = 0;
    for (const status::ArchiverOnRing& archiver : archivers_) {
      const status::ArchiveStatus& said = archiver.status;
      if (!said.at_last_shot || said.at_last_shot->time < before.time) continue;
      before = *said.at_last_shot;
      unrecorded = said.state == status::ArchiveState::armed && said.previous ? said.previous->lost
                                                                              : said.lost;
    }
    const status::Losses fresh = status::Losses::of(run_).since(before);
    const std::string_view since =
        before.time == Clock::time_point{} ? "in this run" : "since the last shot began";
    if (fresh.dropped != 0)
      add(Kind::losses,
          fmt::format("its source dropped {} {}", counted(fresh.dropped, "frame"), since));
    if (fresh.unchecked != 0) {
      add(Kind::losses,
          fmt::format("sync missed or refused {} {}", counted(fresh.unchecked, "frame"), since));
    }
    if (unrecorded != 0)
      add(Kind::losses, fmt::format("the last shot lacks {}", counted(unrecorded, "frame")));
  }

  const ring::Observer& ring_;
  ring::Snapshot run_;
  std::vector<status::ArchiverOnRing> archivers_;
  Duration pre_;  ///< `forever` if it is not known.
  Health& health_;
};

/// False if there is no such ring.
bool check_ring(const std::string& name, Duration pre, Health& health) try {
  const auto ring = ring::Observer::find(name);
  if (ring) RingCheck(*ring, pre, health).run();
  return ring.has_value();
} catch (const Error& error) {
  health.rings.push_back({name});
  health.troubles.push_back({name, Kind::missing, error.what()});
  return true;
}

/// Uncompressed, as no picture is sure to shrink. Where the window does not tell, as the last one.
double bytes_of_shot(const Shots& shots, const std::string& camera) try {
  const auto ring = ring::Observer::find(camera);
  const auto stream = ring ? frame::stream_of(ring->info()) : std::nullopt;
  if (!stream) return 0;
  double frames = stream->rate_hz * to_seconds(shots.time("--pre") + shots.post());
  for (const char* const flag : {"--expect-frames", "--frames"}) {
    if (const auto count = shots.settings.value(flag); count && shots.post() == Duration{})
      frames = parse_number(*count);
  }
  double bytes = frames * static_cast<double>(shot::disk_bytes_per_frame(stream->image));
  for (const status::ArchiverOnRing& archiver : status::archivers_on(*ring)) {
    if (archiver.status.together)
      bytes = std::max(bytes, static_cast<double>(archiver.status.bytes));
  }
  return bytes;
} catch (const Error&) {
  return 0;  // The ring's own check tells why.
}

void check_disk(const Site& site, const Shots& shots, Health& health) {
  const std::filesystem::path folder = os::nearest_existing(shots.folder);
  const auto reserve = shots.settings.value("--reserve");
  const auto space = shot::space_above_reserve(
      folder, reserve ? std::optional(parse_size(*reserve)) : std::nullopt);
  const auto trouble = [&](std::string_view what) {
    health.troubles.push_back(
        {"", Kind::disk, fmt::format("the disk of {} {}", in_quotes(shots.folder.native()), what)});
  };
  if (!space) return trouble("does not say how much room it has");
  double bytes = 0;
  for (const Camera& camera : site.cameras) bytes += bytes_of_shot(shots, camera.name);
  if (bytes > 0 || space == 0)
    health.shots_left =
        static_cast<std::uint64_t>(static_cast<double>(*space) / std::max(bytes, 1.0));
  if (health.shots_left && *health.shots_left < fewest_shots_left) {
    trouble(fmt::format("has room for only {}", counted(*health.shots_left, "more shot")));
  }
}

}  // namespace

Health Health::of(const Site& site) {
  Health health;
  const Running running;
  const Duration pre = site.shots ? site.shots->time("--pre") : forever;
  for (const Process& process : processes_of(site)) {
    const std::vector<pid_t> pids = running.like(process);
    const bool is_link = process.job == Job::pull || process.job == Job::serve;
    const auto add = [&](Kind kind, std::string_view what) {
      health.troubles.push_back(
          {process.ring, kind, fmt::format("{} {}", process.describe(), what)});
    };
    if (std::ranges::any_of(pids, os::is_paused)) add(Kind::silent, "is paused");
    if (running.differs(process)) add(Kind::missing, runs_otherwise);
    if (!process.fills_ring()) {
      if (pids.empty()) add(is_link ? Kind::bridge : Kind::missing, "is not running");
    } else if (!check_ring(process.ring, pre, health)) {
      health.rings.push_back({process.ring});
      add(is_link ? Kind::bridge : Kind::missing,
          pids.empty() ? "is not running" : "has made no ring yet");
    }
  }
  if (site.shots) check_disk(site, *site.shots, health);
  return health;
}

Health Health::of_host() {
  Health health;
  for (const std::string& name : ring::list_names()) check_ring(name, forever, health);
  if (health.rings.empty()) health.troubles.push_back({"", Kind::missing, "there is no ring"});
  return health;
}

}  // namespace ringside::site
