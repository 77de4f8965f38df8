#include "core/recording/reader.hpp"

#include <algorithm>
#include <functional>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/recording/disk.hpp"
#include "core/recording/folder_lock.hpp"
#include "core/recording/index_reader.hpp"
#include "core/recording/plane.hpp"
#include "core/recording/replayed_file.hpp"
#include "core/recording/segment_reader.hpp"
#include "core/recording/shot_folder.hpp"
#include "core/recording/wrapping.hpp"

namespace ringside::recording {
namespace {

std::filesystem::path folder_of_recording(const std::filesystem::path& path) {
  std::error_code error;
  if (names_stream(path)) return path.parent_path();
  if (is_recording(path)) return path;
  if (path.filename() == format::manifest_name && std::filesystem::exists(path, error)) {
    return path.has_parent_path() ? path.parent_path() : ".";
  }
  const std::string name = in_quotes(path.string());
  if (!std::filesystem::exists(path / format::manifest_name, error) && error) {
    throw unreadable(path, error.value());
  }
  if (!std::filesystem::exists(path, error)) {
    throw bad_input("there is no {}: give the folder of a recording", name);
  }
  if (const auto cameras = cameras_of_shot(path); !cameras.empty()) {
    throw bad_input("{} is a shot with a folder for each camera: give one, such as {}", name,
                    in_quotes(cameras.front().string()));
  }
  throw bad_input("{} is not a recording: give a folder that holds a {}", name,
                  format::manifest_name);
}

}  // namespace

struct Reader::State {
  // In this order, a growing recording's index never names pixels that are not yet seen.
  explicit State(const std::filesystem::path& path)
      : folder(folder_of_recording(path)),
        manifest(load_manifest(folder)),
        stored_image(manifest.stream.image),
        claimed(is_claimed(folder)),
        index(folder / format::index_name),
        survey(index.survey()),
        segments(folder, manifest.stream, [this](std::uint64_t at) { return frame(at); }),
        count(survey.frames) {
    const std::uint64_t absent = measure_segments();
    drop_blank_tail();
    if (count != survey.frames) survey.end.reset();
    place_events();
    set_time_base();
    judge(absent);
    if (names_stream(path)) {
      manifest.stream = plane.emplace(manifest.stream, path.filename().string()).stream();
    }
  }

  [[nodiscard]] FrameRecord convert(std::uint64_t at, const format::Record& record) const {
    const format::FrameBody& body = record.frame;
    const ImageLayout image{body.width, body.height, PixelFormat{body.pixel_format}, body.stride};
    if (record.type != format::Type::frame || image != stored_image ||
        body.raw_size < image.size()) {
      return {.index = at, .known = false, .image = stored_image};
    }
    const Duration host(body.host_ns);
    const Duration camera(body.camera_ns);
    return {.index = at,
            .arrived_corrupt = (record.marks & format::mark::arrived_corrupt) != 0,
            .sequence = body.sequence,
            .stamp = {body.id, camera, Clock::time_point(host), record.flags},
            .utc = utc_of(host),
            .shot_time = wrapped_difference(time_base.camera_clock ? camera : host, zero),
            .checksum = body.checksum,
            .image = image,
            .storage = {body.segment, body.offset, body.stored_size, body.raw_size,
                        static_cast<Codec>(record.code)}};
  }

  [[nodiscard]] Duration utc_of(Duration host) const noexcept {
    return wrapped_sum(manifest.anchor.since_epoch,
                       wrapped_difference(host, manifest.anchor.monotonic.time_since_epoch()));
  }

  [[nodiscard]] format::Record stored(std::uint64_t at) const {
    format::Record record;
    index.read_frames(at, {&record, 1});
    return record;
  }

  [[nodiscard]] FrameRecord frame(std::uint64_t at) const { return convert(at, stored(at)); }

  [[nodiscard]] std::optional<FrameRecord> first_known(std::uint64_t from, std::uint64_t to) const {
    for (; from < to; ++from) {
      if (const FrameRecord found = frame(from); found.known) return found;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<FrameRecord> last_known(std::uint64_t from, std::uint64_t to) const {
    while (to > from) {
      if (const FrameRecord found = frame(--to); found.known) return found;
    }
    return std::nullopt;
  }

  /// The end of the frames from `from` on for which `before` holds.
  [[nodiscard]] std::uint64_t search(std::uint64_t from, std::uint64_t to,
                                     const std::function<bool(const FrameRecord&)>& before) const {
    while (from < to) {
      const std::uint64_t middle = from + ((to - from) / 2);
      const auto found = first_known(middle, to);
      if (found && before(*found)) {
        from = found->index + 1;
      } else {
        to = middle;
      }
    }
    return from;
  }

  /// Drops the last frames if their pixels are cut off, and counts earlier ones that have none.
  std::uint64_t measure_segments() {
    std::uint64_t absent = 0;
    std::uint64_t absent_since_held = 0;
    std::uint64_t held_end = 0;
    std::uint64_t next = 0;
    while (const auto first = first_known(next, survey.frames)) {
      const std::uint64_t from = first->index;
      next = search(from + 1, survey.frames, [&](const FrameRecord& other) {
        return other.storage.segment == first->storage.segment;
      });
      const auto held = [&](const FrameRecord& other) { return segments.holds(other.storage); };
      const std::uint64_t cut = held(frame(next - 1)) ? next : search(from, next, held);
      if (cut != from) {
        absent += std::exchange(absent_since_held, 0);
        held_end = cut;
      }
      absent_since_held += next - cut;
    }
    if (absent_since_held != 0) count = held_end;
    return absent;
  }

  /// After a power cut, some file systems leave zeros where the last bytes should be.
  void drop_blank_tail() {
    std::vector<std::byte> pixels;
    for (std::uint64_t at = count; at > 0; --at) {
      const FrameRecord last = frame(at - 1);
      if (!last.known || last.arrived_corrupt || !segments.is_blank(last.storage, true)) return;
      const bool blank = segments.is_blank(last.storage, false);
      if (!blank && count == survey.frames) return;
      pixels.resize(last.image.size());
      Integrity integrity{};
      segments.read({&last, 1}, pixels, {&integrity, 1});
      if (integrity == Integrity::intact) return;
      count = at - 1;
      if (!blank) return;
    }
  }

  void place_events() {
    for (GapRecord& gap : survey.gaps) gap.before_frame = std::min(gap.before_frame, count);
    const auto frame_at = [&](Clock::time_point time) {
      return search(0, count,
                    [&](const FrameRecord& other) { return other.stamp.host_time < time; });
    };
    for (TriggerRecord& trigger : survey.triggers) trigger.frame = frame_at(trigger.time);
    for (MessageRecord& message : survey.messages) message.frame = frame_at(message.time);
    for (SettingRecord& setting : survey.settings) {
      setting.frame = search(
          0, count, [&](const FrameRecord& other) { return other.sequence < setting.sequence; });
    }
  }

  void set_time_base() {
    const TriggerRecord* trigger = survey.triggers.empty() ? nullptr : &survey.triggers.front();
    const auto last = last_known(0, count);
    const auto nearest = first_known(trigger != nullptr ? trigger->frame : 0, count);
    const FrameStamp reference = nearest.value_or(last.value_or(FrameRecord{})).stamp;

    Clock::time_point origin = last ? reference.host_time : manifest.anchor.monotonic;
    if (trigger != nullptr) origin = trigger->time;
    zero = wrapped_sum(origin.time_since_epoch(), manifest.shot.t0_offset);
    time_base = {.camera_clock =
                     last && (stored(last->index).marks & format::mark::steady_camera_clock) != 0,
                 .triggered = trigger != nullptr,
                 .origin = trigger != nullptr ? trigger->source : "first frame",
                 .offset = manifest.shot.t0_offset,
                 .zero_utc = utc_of(zero)};
    // Triggers are stamped by the host; the frame at the trigger ties the two clocks together.
    if (time_base.camera_clock) {
      zero = wrapped_sum(reference.camera_time,
                         wrapped_difference(zero, reference.host_time.time_since_epoch()));
    }
    if (const auto file = replayed_file_of(manifest.stream)) take_times_of(*file);
  }

  /// A file's own trigger is time zero, unless the replay was triggered too.
  void take_times_of(const ReplayedFile& file) {
    const auto last = last_known(0, count);
    const bool stamped = last && (last->stamp.flags & frame_flag::camera_time) != 0;
    time_base.of_replay = !stamped || file.replay_times;
    if (time_base.of_replay || !time_base.camera_clock || time_base.triggered || !file.trigger)
      return;
    const Duration own_zero = wrapped_sum(*file.trigger, manifest.shot.t0_offset);
    time_base.zero_utc = wrapped_sum(time_base.zero_utc, wrapped_difference(own_zero, zero));
    time_base.origin = "the file's trigger";
    time_base.file_trigger = true;
    zero = own_zero;
  }

  void judge(std::uint64_t absent) {
    verdict.frames = count;
    verdict.missing = absent + (survey.frames - count);
    for (const GapRecord& gap : survey.gaps) {
      verdict.missing += std::min(gap.count, (UINT64_MAX / 2) - verdict.missing);
    }
    verdict.damaged_records = survey.damaged_records;
    verdict.being_written = claimed && !survey.end;
    if (!survey.end) return;
    verdict.end = survey.end->end;
    verdict.corrupt = survey.end->corrupt;
    verdict.cut_short = survey.end->cut_short;
    verdict.reason = survey.end->reason;
    verdict.stated = survey.end->outcome;
  }

  std::filesystem::path folder;
  Manifest manifest;
  ImageLayout stored_image;
  std::optional<Plane> plane;  ///< If only one stream of cuts is read.
  bool claimed;
  IndexReader index;
  IndexReader::Survey& survey;
  SegmentReader segments;
  std::uint64_t count;
  TimeBase time_base;
  Duration zero{};  ///< On the clock that `time_base` names.
  Verdict verdict;
};

bool is_recording(const std::filesystem::path& folder) {
  std::error_code error;
  return !folder.empty() &&
         (std::filesystem::exists(folder / format::manifest_name, error) || names_stream(folder));
}

Reader::Reader(const std::filesystem::path& path) : state_(std::make_unique<State>(path)) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

const std::filesystem::path& Reader::folder() const noexcept { return state_->folder; }
const Manifest& Reader::manifest() const noexcept { return state_->manifest; }
const TimeBase& Reader::time_base() const noexcept { return state_->time_base; }
const Verdict& Reader::verdict() const noexcept { return state_->verdict; }

ReadingsTally Reader::readings_tally() const noexcept {
  const std::optional<EndRecord>& end = state_->survey.end;
  if (!end) return {};
  return {std::min(end->readings.missing, state_->count), end->readings.bytes, end->readings.crc};
}

std::uint64_t Reader::frame_count() const noexcept { return state_->count; }
const std::vector<GapRecord>& Reader::gaps() const noexcept { return state_->survey.gaps; }

const std::vector<TriggerRecord>& Reader::triggers() const noexcept {
  return state_->survey.triggers;
}

const std::vector<SettingRecord>& Reader::settings() const noexcept {
  return state_->survey.settings;
}

const std::vector<MessageRecord>& Reader::messages() const noexcept {
  return state_->survey.messages;
}

std::uint64_t Reader::disk_bytes() const noexcept {
  return state_->survey.bytes + state_->segments.total_bytes();
}

std::uint64_t Reader::frames_cut_off() const noexcept {
  return state_->survey.frames - state_->count;
}

FrameRecord Reader::frame(std::uint64_t index) const {
  if (index >= frame_count()) {
    throw bad_input("{} has no frame {}: it holds {}, counted from 0", in_quotes(folder().string()),
                    index, frame_count());
  }
  return frames(index, 1).front();
}

std::vector<FrameRecord> Reader::frames(std::uint64_t first, std::size_t count) const {
  if (first >= frame_count()) return {};
  std::vector<format::Record> records(std::min<std::uint64_t>(count, frame_count() - first));
  state_->index.read_frames(first, records);
  std::vector<FrameRecord> result;
  result.reserve(records.size());
  for (const format::Record& record : records) result.push_back(state_->convert(first++, record));
  if (const auto& plane = state_->plane) {
    for (FrameRecord& frame : result) frame = plane->narrow(frame, state_->segments);
  }
  return result;
}

std::uint64_t Reader::first_frame_at(Duration shot_time) const {
  return state_->search(0, frame_count(),
                        [&](const FrameRecord& frame) { return frame.shot_time < shot_time; });
}

Integrity Reader::read(const FrameRecord& frame, std::span<std::byte> pixels) const {
  return read({&frame, 1}, pixels).front();
}

std::vector<Integrity> Reader::read(std::span<const FrameRecord> frames,
                                    std::span<std::byte> pixels) const {
  const std::uint64_t needed = frames.size() * manifest().stream.image.size();
  if (pixels.size() < needed) {
    throw failure("{} bytes cannot hold {} of pixels: pass a larger buffer", pixels.size(), needed);
  }
  std::vector<Integrity> results(frames.size());
  if (const auto& plane = state_->plane) {
    const std::uint64_t size = manifest().stream.image.size();
    for (std::size_t at = 0; at < frames.size(); ++at) {
      results[at] = plane->read(frames[at], state_->segments, pixels.subspan(at * size, size));
    }
  } else {
    state_->segments.read(frames, pixels, results);
  }
  return results;
}

}  // namespace ringside::recording
