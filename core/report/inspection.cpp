#include "core/report/inspection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/units.hpp"
#include "core/readings/statistics.hpp"
#include "core/report/thumbnail.hpp"

namespace ringside::report {
namespace {

using recording::FrameRecord;
using recording::Integrity;

constexpr std::size_t max_listed_faults = 100'000;
constexpr std::size_t inspected_bytes = std::size_t{1} << 20U;

}  // namespace

/// Walks a recording's frames and gaps in order.
class Inspector {
 public:
  Inspector(const recording::Reader& reader, std::size_t slices)
      : reader_(reader),
        gaps_(reader.gaps()),
        slice_frames_(slices == 0 ? 0 : (reader.frame_count() + slices - 1) / slices) {
    result_.verdict = reader.verdict();
    result_.verdict.missing = result_.verdict.corrupt = 0;
  }

  void see(const FrameRecord& frame, Integrity integrity, std::span<const std::byte> pixels) {
    const bool follows = !pass_gaps(frame.index, frame.known ? &frame : nullptr) && last_ &&
                         last_->index + 1 == frame.index;
    if (integrity != Integrity::intact) note_bad_frame(frame, integrity);
    if (!frame.known) return;

    const double time = to_seconds(frame.shot_time);
    const double interval = follows ? time - to_seconds(last_->shot_time) : 0;
    if (follows) result_.intervals.add(interval);
    if (!last_) result_.first_time = frame.shot_time;
    result_.last_time = frame.shot_time;
    if (slice_frames_ != 0) {
      if (!last_ || last_->index / slice_frames_ != frame.index / slice_frames_) {
        result_.slices.push_back({.shot_time = time});
      }
      Slice& slice = result_.slices.back();
      if (follows) slice.intervals.add(interval);
      if (!slice.brightness && integrity == Integrity::intact) {
        const FrameView picture = picture_in(reader_.manifest().stream, pixels);
        std::vector<std::byte> room;
        slice.brightness = mean_of(readings::Samples::of(picture.image, picture.pixels, room));
      }
    }
    last_ = frame;
  }

  Inspection finish() {
    const std::uint64_t end = reader_.frame_count();
    if (const std::uint64_t count = reader_.frames_cut_off(); count != 0) {
      add({.position = end,
           .count = count,
           .frame_id = last_ ? id_after(*last_, 1) : std::nullopt,
           .shot_time = result_.last_time,
           .cause = "cut_off",
           .meaning = "named by the index, but cut off from their segment"});
      last_.reset();
    }
    pass_gaps(end, nullptr);
    return std::move(result_);
  }

 private:
  /// Nothing unless the ids follow a rule. `frames` wraps to count backwards.
  [[nodiscard]] std::optional<std::uint64_t> id_after(const FrameRecord& frame,
                                                      std::uint64_t frames) const {
    const recording::Manifest& manifest = reader_.manifest();
    if (manifest.stream.id_step == 0 || manifest.every != 1) return std::nullopt;
    return frame.stamp.id + (frames * manifest.stream.id_step);
  }

  /// True if there were any before that frame. `next` is its record, if it has one.
  bool pass_gaps(std::uint64_t position, const FrameRecord* next) {
    std::size_t here = 0;
    std::uint64_t total = 0;
    while (here < gaps_.size() && gaps_[here].before_frame <= position)
      total += gaps_[here++].count;

    const double rate = reader_.manifest().stream.rate_hz;
    double step = rate > 0 ? 1 / rate : result_.intervals.mean;
    if (last_ && next != nullptr) {
      step = (to_seconds(next->shot_time) - to_seconds(last_->shot_time)) /
             (static_cast<double>(total) + 1);
    }
    std::uint64_t before = 0;
    for (const recording::GapRecord& gap : gaps_.first(here)) {
      Fault fault{.position = position,
                  .count = gap.count,
                  .length = from_seconds(step * static_cast<double>(gap.count)),
                  .cause = to_string(gap.cause),
                  .meaning = explain(gap.cause)};
      if (last_) {
        fault.frame_id = id_after(*last_, 1 + before);
        fault.shot_time =
            from_seconds(to_seconds(last_->shot_time) + (step * static_cast<double>(before + 1)));
      } else if (next != nullptr) {
        fault.frame_id = id_after(*next, before - total);
        fault.shot_time = from_seconds(to_seconds(next->shot_time) -
                                       (step * static_cast<double>(total - before)));
      }
      before += gap.count;
      add(fault);
    }
    gaps_ = gaps_.subspan(here);
    return here != 0;
  }

  void note_bad_frame(const FrameRecord& frame, Integrity integrity) {
    Fault fault{.position = frame.index};
    if (frame.known) {
      fault.frame_id = frame.stamp.id;
      fault.shot_time = frame.shot_time;
    }
    if (!frame.known) {
      fault.kind = Fault::Kind::corrupt;
      fault.cause = "index";
      fault.meaning = "its record in the index is damaged";
      if (last_) fault.frame_id = id_after(*last_, frame.index - last_->index);
    } else if (integrity == Integrity::missing) {
      fault.cause = "unreadable";
      fault.meaning = "their segment is missing, too short or unreadable";
    } else {
      fault.kind = Fault::Kind::corrupt;
      fault.cause = frame.arrived_corrupt ? "in_flight" : "on_disk";
      fault.meaning =
          frame.storage.codec == recording::Codec::camera_next
              ? "its pixels, or those that it is stored against, have changed on the disk"
              : "its pixels have changed on the disk";
      if (frame.arrived_corrupt) fault.meaning = "its pixels changed before the archiver took them";
    }
    add(fault);
  }

  void add(const Fault& fault) {
    std::uint64_t& tally =
        fault.kind == Fault::Kind::lost ? result_.verdict.missing : result_.verdict.corrupt;
    tally += std::min(fault.count, UINT64_MAX - tally);
    std::vector<Fault>& faults = result_.faults;
    if (fault.cause == "unreadable" && !faults.empty() && faults.back().cause == fault.cause &&
        faults.back().position + faults.back().count == fault.position) {
      ++faults.back().count;
    } else if (faults.size() < max_listed_faults) {
      faults.push_back(fault);
    } else {
      ++result_.faults_left_out;
    }
  }

  const recording::Reader& reader_;
  std::span<const recording::GapRecord> gaps_;  ///< Those still ahead.
  std::uint64_t slice_frames_;
  std::optional<FrameRecord> last_;
  Inspection result_;
};

std::string Fault::describe() const {
  std::string which = count == 1 ? "a frame" : format_count(count) + " frames";
  if (frame_id) {
    which = count == 1 ? fmt::format("frame id {}", *frame_id)
                       : fmt::format("{} from id {}", which, *frame_id);
  }
  return fmt::format("{} (position {}{}) {}: {}", which, position,
                     shot_time ? ", at " + format_duration(*shot_time) : "",
                     kind == Kind::lost ? "lost" : "is corrupt", meaning);
}

void Intervals::add(double seconds) noexcept {
  shortest = count == 0 ? seconds : std::min(shortest, seconds);
  longest = count == 0 ? seconds : std::max(longest, seconds);
  const double deviation = seconds - mean;
  mean += deviation / static_cast<double>(++count);
  squares += deviation * (seconds - mean);
}

std::optional<double> Intervals::rate_hz() const noexcept {
  return mean > 0 ? std::optional(1 / mean) : std::nullopt;
}

std::optional<double> Intervals::jitter() const noexcept {
  if (count == 0) return std::nullopt;
  return std::sqrt(squares / static_cast<double>(count));
}

std::string Inspection::describe_timing() const {
  const auto rate = intervals.rate_hz();
  if (!rate) return "too few frames to measure a rate";
  const auto time = [](double seconds) { return format_duration(from_seconds(seconds)); };
  return fmt::format("{:.6g} frames/s, jitter {}, intervals from {} to {}", *rate,
                     time(intervals.jitter().value_or(0)), time(intervals.shortest),
                     time(intervals.longest));
}

Inspection inspect(const recording::Reader& reader, const InspectOptions& options) {
  const std::size_t size = reader.manifest().stream.image.size();
  const std::size_t batch = std::clamp<std::size_t>(inspected_bytes / size, 1, 4096);
  std::vector<std::byte> pixels(std::min(batch, reader.frame_count()) * size);
  Inspector inspector(reader, options.slices);
  for (std::uint64_t first = 0; first < reader.frame_count(); first += batch) {
    const std::vector<FrameRecord> frames = reader.frames(first, batch);
    const std::vector<Integrity> results = reader.read(frames, pixels);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      inspector.see(frames[i], results[i], std::span(pixels).subspan(i * size, size));
    }
    if (options.on_progress) options.on_progress(first + frames.size(), reader.frame_count());
  }
  Inspection inspection = inspector.finish();
  inspection.readings = recording::ReadingsSummary::of(reader, options.slices);
  inspection.verdict.readings_damaged = !recording::StoredReadings(reader).is_intact();
  return inspection;
}

}  // namespace ringside::report
