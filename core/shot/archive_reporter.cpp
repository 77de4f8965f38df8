#include "core/shot/archive_reporter.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/shot/disk_room.hpp"
#include "core/status/reading_set.hpp"

namespace ringside::shot {
namespace {

constexpr auto archive_status_interval = std::chrono::milliseconds(200);
constexpr auto loss_alarm_interval = std::chrono::seconds(1);
constexpr auto disk_stall_time = std::chrono::seconds(2);

}  // namespace

ArchiveReporter::ArchiveReporter(ring::Reporter reporter, const StreamInfo& stream,
                                 const ArchiveOptions& options)
    : reporter_(std::move(reporter)),
      options_(options),
      bytes_per_second_(stream.rate_hz * static_cast<double>(disk_bytes_per_frame(stream.image)) /
                        static_cast<double>(options.every)) {
  status_.attached = Clock::now();
  set_state(status::ArchiveState::idle);
}

void ArchiveReporter::begin(const std::filesystem::path& folder,
                            std::optional<std::uint64_t> shot) {
  status_ = {.folder = folder,
             .shot = shot,
             .triggered = options_.triggered,
             .replaceable = options_.replaceable,
             .rearms = options_.rearm,
             .together = options_.together,
             .on_limit = std::ranges::count(options_.sources.alarms, status::limit_alarm) != 0,
             .since = Clock::now(),
             .attached = status_.attached,
             .previous = status_.last_finished(),
             .at_last_shot = status_.at_last_shot,
             .triggers = status_.triggers};
  announced_lost_ = 0;
  measure_disk();
  const auto left = status_.disk_seconds_left;
  log(ring::Severity::info,
      fmt::format("{} {}{}", options_.triggered ? "armed for" : "recording into",
                  in_quotes(folder.string()),
                  left ? "; the disk has room for " + format_duration(from_seconds(*left)) : ""));
  if (const auto length = options_.post ? options_.post : options_.duration;
      left && length && *left < to_seconds(options_.pre) + to_seconds(*length)) {
    log(ring::Severity::warning, "the disk will fill before the recording ends: free some space");
  }
  set_state(options_.triggered ? status::ArchiveState::armed : status::ArchiveState::recording);
  if (options_.on_ready) options_.on_ready();
}

void ArchiveReporter::fired(const std::filesystem::path& folder, std::optional<std::uint64_t> shot,
                            const status::Losses& so_far) {
  status_.folder = folder;
  status_.shot = shot;
  status_.at_last_shot = so_far;
  set_state(status::ArchiveState::recording);
}

void ArchiveReporter::set_state(status::ArchiveState state) {
  status_.state = state;
  status_.updated = Clock::now();
  reporter_.set_status(status_.to_json());
  next_update_ = Clock::now() + archive_status_interval;
}

void ArchiveReporter::measure_disk() {
  double rate = bytes_per_second_;
  if (rate == 0 && status_.bytes != 0 && !status_.triggered) {
    rate = static_cast<double>(status_.bytes) / to_seconds(Clock::now() - status_.since);
  }
  const auto space = space_above_reserve(status_.folder, options_.reserve);
  if (space && rate > 0) status_.disk_seconds_left = static_cast<double>(*space) / rate;
}

void ArchiveReporter::update(Recorder* recorder, const status::TriggerCounts& triggers) {
  if (Clock::now() < next_update_) return;
  status_.triggers = triggers;
  if (recorder != nullptr) {
    watch_disk(recorder->writer().disk_busy_for());
    const recording::WriterProgress progress = recorder->writer().progress();
    status_.written = progress.frames;
    status_.bytes = progress.bytes;
    status_.lost = recorder->evidence().lost;
    if (Clock::now() >= next_loss_alarm_) announce_losses(status_.lost);
  }
  measure_disk();
  set_state(status_.state);
}

void ArchiveReporter::announce_losses(std::uint64_t lost) {
  if (lost == announced_lost_) return;
  announced_lost_ = lost;
  next_loss_alarm_ = Clock::now() + loss_alarm_interval;
  log(ring::Severity::alarm,
      fmt::format("the recording has lost {} of its frames: `ringside verify` tells where and why",
                  format_count(lost)));
}

void ArchiveReporter::watch_disk(Duration busy_for) {
  if (busy_for >= disk_stall_time && !stalled_since_) {
    stalled_since_ = Clock::now() - busy_for;
    log(ring::Severity::alarm,
        "the disk has stalled, and frames wait in the ring until it fills: check the disk, or use "
        "more slots");
  } else if (busy_for < disk_stall_time && stalled_since_) {
    log(ring::Severity::info,
        "the disk takes data again, after " + format_duration(Clock::now() - *stalled_since_));
    stalled_since_.reset();
  }
}

void ArchiveReporter::end_unfired(std::string_view why) {
  status_.reason = why;
  status_.verdict = recording::Verdict::of_no_recording(status_.reason).describe();
  set_state(status::ArchiveState::idle);
}

void ArchiveReporter::fail(const std::string& sentence) {
  if (status_.state == status::ArchiveState::failed) return;
  status_.error = sentence;
  set_state(status::ArchiveState::failed);
}

void ArchiveReporter::close(const status::TriggerCounts& triggers) {
  status_.triggers = triggers;
  set_state(status_.state);
}

void ArchiveReporter::end(const ArchiveResult& result, const status::TriggerCounts& triggers) {
  if (!result.verdict) return;
  watch_disk({});
  const recording::Verdict& verdict = *result.verdict;
  const bool failed = result.error || verdict.cut_short;
  status_.folder = result.folder;
  status_.triggers = triggers;
  status_.complete = verdict.complete();
  status_.written = verdict.frames;
  status_.bytes = result.bytes;
  status_.lost = verdict.missing;
  status_.verdict = verdict.describe();
  if (failed) status_.error = verdict.reason;
  reporter_.log(
      {.severity = verdict.complete() ? ring::Severity::info : ring::Severity::alarm,
       .kind = status::archive_event_kind,
       .text =
           (options_.together ? status_.folder.parent_path() : status_.folder).filename().string() +
           ": " + status_.verdict});
  set_state(failed ? status::ArchiveState::failed : status::ArchiveState::done);
}

void ArchiveReporter::log(ring::Severity severity, std::string text) {
  const ring::Event event{.severity = severity,
                          .kind = status::archive_event_kind,
                          .text = std::move(text),
                          .time = Clock::now()};
  reporter_.log(event);
  if (options_.on_event) options_.on_event(event);
}

}  // namespace ringside::shot
