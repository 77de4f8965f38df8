#include "core/trim/trim.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/os/scheduling.hpp"
#include "core/recording/stored_readings.hpp"
#include "core/recording/writer.hpp"
#include "core/relay/relay_stage.hpp"
#include "core/shot/unseen.hpp"

namespace ringside::trim {
namespace {

using recording::FrameRecord;
using recording::Outcome;

constexpr std::size_t trimmed_bytes = std::size_t{4} << 20U;

/// Nothing for a camera that left no recording: that only makes its shot incomplete.
std::optional<recording::Reader> readable(const std::filesystem::path& camera) try {
  return recording::Reader(camera);
} catch (const Error&) {
  return {};
}

class Trimmer {
 public:
  Trimmer(const recording::Reader& original, const TrimOptions& options)
      : original_(original),
        options_(options),
        first_(options.span.from ? original.first_frame_at(*options.span.from)
                                 : options.span.first),
        end_(std::min(
            options.span.until ? original.first_frame_at(*options.span.until) : options.span.end,
            original.frame_count())),
        cropping_{.crop = options.crop},
        stage_(original.manifest().stream.image, cropping_),
        readings_(original),
        verdict_(original.verdict()) {
    verdict_.readings_damaged = !readings_.is_intact();
    const std::string name = in_quotes(original.folder().native());
    if (original.verdict().being_written)
      throw bad_input("{} is still being written: wait for its end", name);
    if (first_ >= end_) {
      throw bad_input("that range has none of the {} of {}: `ringside info` tells what it holds",
                      counted(original.frame_count(), "frame"), name);
    }
    if (options.crop && !original.manifest().stream.planes.empty()) {
      throw bad_input("{} holds cuts: crop one stream, as RECORDING/STREAM", name);
    }
  }

  void write(recording::Folder folder) {
    recording::Writer writer(std::move(folder), manifest(), {.compress = options_.compress});
    add_events(writer);
    for (const auto& [number, set] : readings_.sets()) sets_[&set] = writer.readings().add_set(set);
    const std::size_t batch =
        std::clamp<std::size_t>(trimmed_bytes / original_.manifest().stream.image.size(), 1, 4096);
    for (std::uint64_t next = first_; next < end_ && !writer.error(); next += batch) {
      if (options_.stop.stop_requested())
        throw Error("the trim was stopped: nothing was written", Error::Kind::cancelled);
      copy(original_.frames(next, std::min(batch, end_ - next)), writer);
      if (options_.on_progress)
        options_.on_progress(std::min(next + batch, end_) - first_, end_ - first_);
    }
    pass_gaps(end_, writer);
    recording::EndRecord end = ending();
    if (original_.readings_tally().missing == original_.frame_count())
      end.readings.missing = end_ - first_;
    writer.finish(end);
    if (const auto error = writer.error()) throw Error(*error);
    if (writer.readings_error() != 0) {
      throw failure("cannot write the readings ({}): free some space",
                    errno_text(writer.readings_error()));
    }
  }

  /// Time zero is tied to a frame, which may have been left out.
  void keep_time_zero(const std::filesystem::path& out) const {
    const recording::Reader made(out);
    const FrameRecord was = original_.frame(first_);
    if (!was.known || made.frame_count() == 0) return;
    const Duration shift = made.frame(0).shot_time - was.shot_time;
    if (shift != Duration{})
      recording::annotate(out, {.t0_offset = made.manifest().shot.t0_offset + shift});
  }

 private:
  [[nodiscard]] recording::Manifest manifest() const {
    recording::Manifest manifest = original_.manifest();
    manifest.stream.image = stage_.output();
    const std::string from =
        valid_utf8(std::filesystem::absolute(original_.folder()).lexically_normal().native());
    std::string note =
        fmt::format("trimmed from {} ({}): frames {}:{}", from, verdict_.describe(), first_, end_);
    if (const auto& crop = options_.crop)
      note += fmt::format(", region {},{},{},{}", crop->x, crop->y, crop->width, crop->height);
    manifest.shot.metadata["trimmed_from"] = from;
    manifest.shot.notes.push_back(recording::note_of_now(note));
    return manifest;
  }

  void add_events(recording::Writer& writer) const {
    const auto is_kept = [this](std::uint64_t frame) {
      return frame >= first_ && (frame < end_ || end_ == original_.frame_count());
    };
    for (const recording::TriggerRecord& trigger : original_.triggers()) {
      // The first is time zero, wherever it fell.
      if (&trigger == original_.triggers().data() || is_kept(trigger.frame))
        writer.add_trigger({trigger.sequence, trigger.time, trigger.source});
    }
    for (const recording::SettingRecord& setting : original_.settings()) {
      if (setting.frame < end_) writer.add_setting(setting);
    }
    for (const recording::MessageRecord& message : original_.messages()) {
      if (is_kept(message.frame)) writer.add_message(message);
    }
  }

  /// The mean time between the frames that the source offered; zero if that is not known.
  [[nodiscard]] Duration period() const {
    const FrameRecord first = original_.frame(0);
    const FrameRecord last = original_.frame(original_.frame_count() - 1);
    double periods = static_cast<double>(last.index);
    for (const recording::GapRecord& gap : original_.gaps()) {
      if (gap.before_frame != 0 && gap.before_frame <= last.index)
        periods += static_cast<double>(gap.count);
    }
    if (!first.known || !last.known || last.shot_time <= first.shot_time) return {};
    return from_seconds((to_seconds(last.shot_time) - to_seconds(first.shot_time)) / periods);
  }

  /// How many of the `count` frames lost just before `frame` fall before the span, and inside it.
  [[nodiscard]] shot::Share share_of_gap(std::uint64_t frame, std::uint64_t count) const {
    const Span& span = options_.span;
    const bool is_outermost = frame == 0 || frame == original_.frame_count();
    if (frame != first_ && frame != end_) return {.inside = count};
    if (!(frame == first_ ? span.from : span.until)) return {.inside = is_outermost ? count : 0};

    // An edge that is a time may fall anywhere among them.
    const auto time_of = [this](std::uint64_t index) -> std::optional<Clock::time_point> {
      const std::vector<FrameRecord> found = original_.frames(index, 1);
      if (found.empty() || !found.front().known) return {};
      return Clock::time_point(found.front().shot_time);
    };
    shot::Unseen lost{.count = count, .before = time_of(frame - 1), .period = period()};
    const std::optional<Clock::time_point> after = time_of(frame);
    if (!after && !lost.before) return {.inside = count};
    const Duration length =
        from_seconds(to_seconds(lost.period) * (static_cast<double>(count) + 1));
    lost.after =
        after ? *after : os::deadline_after(length, lost.before.value_or(Clock::time_point{}));
    return shot::share_of(lost,
                          {Clock::time_point(span.from.value_or(Duration::min())),
                           Clock::time_point(span.until.value_or(Duration::max()))},
                          {});
  }

  /// Keeps the span's share of the gaps just before that frame.
  void pass_gaps(std::uint64_t frame, recording::Writer& writer) const {
    const auto here =
        std::ranges::equal_range(original_.gaps(), frame, {}, &recording::GapRecord::before_frame);
    if (here.empty()) return;
    std::uint64_t count = 0;
    for (const recording::GapRecord& gap : here) count += std::min(gap.count, UINT64_MAX - count);
    shot::Share share = share_of_gap(frame, count);
    for (const recording::GapRecord& gap : here) {
      const std::uint64_t early = std::min(share.early, gap.count);
      const std::uint64_t inside = std::min(share.inside, gap.count - early);
      share = {share.early - early, share.inside - inside};
      writer.add_gap(gap.cause, inside);
    }
  }

  void copy(const std::vector<FrameRecord>& frames, recording::Writer& writer) {
    const std::size_t size = original_.manifest().stream.image.size();
    pixels_.resize(frames.size() * size);
    const std::vector<recording::Integrity> results = original_.read(frames, pixels_);
    const std::vector<Tags> tags = readings_.tags(frames);
    for (std::size_t at = 0; at < frames.size(); ++at) {
      const FrameRecord& frame = frames[at];
      pass_gaps(frame.index, writer);
      if (results[at] == recording::Integrity::missing) {
        writer.add_gap(recording::GapCause::malformed, 1);
        continue;
      }
      FrameView view{.stamp = frame.stamp,
                     .image = frame.image,
                     .checksum = frame.checksum,
                     .pixels = std::span(pixels_).subspan(at * size, size)};
      const auto room = writer.room(forever).first(stage_.output().size());
      view.checksum = stage_.run(view, room).checksum;
      view.pixels = room;
      writer.add_frame(frame.sequence, view);
      if (tags[at] != Tags{}) writer.readings().add_tags(frame.sequence, tags[at]);
    }
    readings_.for_each_row(frames, [&](const auto& set, std::size_t at, std::uint64_t tripped,
                                       std::span<const double> values) {
      writer.readings().add_row(sets_.at(&set), frames[at].sequence, tripped, values);
    });
  }

  /// Losses outside the span are left behind with it. Any other doubt may reach into it, and stays.
  [[nodiscard]] recording::EndRecord ending() const {
    const recording::Verdict& verdict = verdict_;
    if (!verdict.readings_damaged &&
        (is_whole(verdict.outcome()) || verdict.outcome() == Outcome::frames_lost)) {
      const bool keeps_end = end_ == original_.frame_count() && is_whole(verdict.outcome());
      return keeps_end ? recording::EndRecord{.end = verdict.end.value_or(End::finished),
                                              .reason = verdict.reason,
                                              .outcome = verdict.outcome()}
                       : recording::EndRecord{};
    }
    return {
        .end = End::failed,
        .reason = fmt::format("its original is {}", verdict.describe()),
        .outcome = verdict.outcome() < Outcome::open ? verdict.outcome() : Outcome::write_failed};
  }

  const recording::Reader& original_;
  const TrimOptions& options_;
  std::uint64_t first_;
  std::uint64_t end_;
  RelayOptions cropping_;
  relay::RelayStage stage_;
  recording::StoredReadings readings_;
  recording::Verdict verdict_;  ///< The original's.
  std::map<const recording::StoredReadings::Set*, std::uint32_t> sets_;
  std::vector<std::byte> pixels_;
};

}  // namespace

Span Span::parse(std::string_view text) {
  const std::vector<std::string> ends = split(text, ':');
  if (ends.size() != 2)
    throw bad_input("{} is not a range: write frames as 100:200, or times as -5ms:20ms",
                    in_quotes(text));
  Span span;
  if (std::ranges::any_of(ends, [](const std::string& end) {
        return !end.empty() && std::isalpha(end.back() & 0xFF) != 0;
      })) {
    if (!ends[0].empty()) span.from = parse_duration(ends[0]);
    if (!ends[1].empty()) span.until = parse_duration(ends[1]);
  } else {
    if (!ends[0].empty()) span.first = parse_count(ends[0]);
    if (!ends[1].empty()) span.end = parse_count(ends[1]);
  }
  return span;
}

Trim::Trim(const std::filesystem::path& original, std::filesystem::path out, TrimOptions options)
    : out_(std::move(out)), options_(std::move(options)) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path way =
      fs::weakly_canonical(fs::absolute(out_), ignored)
          .lexically_relative(fs::weakly_canonical(fs::absolute(original), ignored));
  if (!way.empty() && *way.begin() != "..") {
    throw bad_input("{} is in the original, which is never touched: choose another folder",
                    in_quotes(out_.native()));
  }
  static_cast<void>(recording::Folder::claim(out_));
  if (!fs::is_directory(original, ignored)) return;
  // Now, and not after copying the cameras before the one that does not fit.
  for (const fs::path& camera : recording::cameras_of_shot(original)) {
    if (const auto reader = readable(camera)) static_cast<void>(Trimmer(*reader, options_));
  }
}

Trim::~Trim() {
  if (kept_) return;
  std::error_code error;
  for (const std::filesystem::path& copy : copies_) {
    for (std::filesystem::directory_iterator entry(copy, error), end; entry != end;
         entry.increment(error)) {
      ::unlink(entry->path().c_str());
    }
  }
  for (const auto& folder : std::views::reverse(made_)) ::rmdir(folder.c_str());
}

recording::ShotPart Trim::add(const recording::Reader& original, const std::string& camera) {
  const std::filesystem::path copy = camera.empty() ? out_ : out_ / camera;
  Trimmer trimmer(original, options_);
  recording::Folder folder = recording::Folder::claim(copy);
  copies_.push_back(copy);
  made_.insert(made_.end(), folder.made().begin(), folder.made().end());
  trimmer.write(std::move(folder));
  trimmer.keep_time_zero(copy);
  return {copy, original.manifest().ring, original.manifest().shot.number,
          recording::Reader(copy).verdict()};
}

}  // namespace ringside::trim
