#include "core/recording/records.hpp"

#include <fmt/format.h>

#include <vector>

#include "core/base/units.hpp"

namespace ringside::recording {
namespace {

struct CauseWords {
  std::string_view name;
  std::string_view meaning;
};

CauseWords words_for(GapCause cause) noexcept {
  switch (cause) {
    case GapCause::ring_full:
      return {"ring_full", "dropped by the source because the ring was full"};
    case GapCause::incomplete:
      return {"incomplete", "arrived incomplete from the camera"};
    case GapCause::camera_gap:
      return {"camera_gap", "never delivered by the camera"};
    case GapCause::too_large:
      return {"too_large", "too large for the ring"};
    case GapCause::relay_missed:
      return {"relay_missed", "overwritten in an earlier ring before a relay came to them"};
    case GapCause::unaligned:
      return {"unaligned", "lacked the frame of at least one stream"};
    case GapCause::link:
      return {"link", "not carried from the other host because the link was slow or down"};
    case GapCause::missed:
      return {"missed", "overwritten in the ring before the archiver came to them"};
    case GapCause::malformed:
      return {"malformed", "had a damaged header in the ring"};
    case GapCause::write_failed:
      return {"write_failed", "could not be written to the disk"};
    case GapCause::expired:
      return {"expired", "had left the ring when the trigger came (the count is an estimate)"};
    case GapCause::never_came:
      return {"never_came", "were expected but never came"};
  }
  return {"unknown", "lost for a cause that this version does not know"};
}

}  // namespace

std::string_view to_string(GapCause cause) noexcept { return words_for(cause).name; }

std::string_view explain(GapCause cause) noexcept { return words_for(cause).meaning; }

std::string TimeBase::describe() const {
  std::string text = fmt::format("{} clock{}, from {}", of_replay ? "host" : clock(),
                                 of_replay ? " of the replay (the file has no times)" : "",
                                 triggered ? fmt::format("trigger ({})", origin) : origin);
  if (offset == Duration::zero()) return text;
  return fmt::format("{} {} {}", text, offset.count() < 0 ? '-' : '+',
                     format_duration(std::chrono::abs(offset)));
}

Verdict Verdict::of_no_recording(std::string why) {
  return {.reason = std::move(why), .stated = Outcome::no_recording};
}

Outcome Verdict::outcome() const noexcept {
  if (stated != Outcome::unstated && is_whole(stated) == complete()) return stated;
  // The files have suffered since, or the writer stated nothing and only its reason is left.
  if (complete()) return reason.empty() ? Outcome::covered : Outcome::ended_early;
  if (!end) return being_written ? Outcome::open : Outcome::cut_off;
  if (cut_short) return Outcome::disk_full;
  if (end == End::producer_lost) return Outcome::source_died;
  if (end == End::failed) {
    return reason.starts_with("cannot write") ? Outcome::write_failed : Outcome::source_failed;
  }
  return missing != 0 && !is_whole(stated) ? Outcome::frames_lost : Outcome::damaged;
}

std::string Verdict::describe() const {
  if (stated == Outcome::no_recording) return "no recording: " + reason;
  std::vector<std::string> parts;
  const char* unfinished = being_written ? "being written" : "incomplete";
  parts.emplace_back(complete() ? "complete" : unfinished);
  parts.push_back(fmt::format("{} frame{}", format_count(frames), frames == 1 ? "" : "s"));
  if (complete()) parts.emplace_back("none lost");
  if (missing != 0) parts.push_back(format_count(missing) + " lost");
  if (corrupt != 0) parts.push_back(format_count(corrupt) + " corrupt");
  if (damaged_records != 0) parts.emplace_back("index damaged");
  if (readings_damaged) parts.emplace_back("readings.bin damaged or gone");
  if (!end && !being_written) parts.emplace_back("cut off");
  if (end == End::producer_lost) parts.emplace_back("the grabber died");
  if (end == End::failed && reason.empty()) parts.emplace_back("the source failed");
  const std::string text = fmt::format("{}", fmt::join(parts, ", "));
  return reason.empty() ? text : fmt::format("{} ({})", text, reason);
}

}  // namespace ringside::recording
