#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/recording/outcome.hpp"
#include "ringside/frame.hpp"

// What an index says. A frame's `index` counts the recording's frames from 0; the other records
// name their place by the index of the frame that follows them.
namespace ringside::recording {

enum class Codec : std::uint8_t {
  none,
  lz4,
  lz4_shuffled,  ///< LZ4 of every pixel's first byte, then every pixel's second, and so on.
  camera_key,
  camera_next,  ///< Stored against the frame before.
};

/// What the user asks for. Each frame then gets the `Codec` that suits it.
enum class Compression : std::uint8_t { none, lz4, camera };

[[nodiscard]] std::string_view to_string(Compression compression) noexcept;

/// Where a frame's bytes are.
struct Storage {
  std::uint32_t segment = 0;
  std::uint64_t offset = 0;
  std::uint64_t stored_size = 0;
  std::uint64_t raw_size = 0;  ///< The image, then any further planes.
  Codec codec = Codec::none;
};

struct FrameRecord {
  std::uint64_t index = 0;
  /// False if the frame's record is damaged. Only `index` and `image` are then set.
  bool known = true;
  bool arrived_corrupt = false;  ///< Its checksum already failed when the archiver took it.
  std::uint64_t sequence = 0;    ///< In the ring.
  FrameStamp stamp{};            ///< Id, host time, camera time and flags.
  Duration utc{};                ///< The host time, since the epoch.
  Duration shot_time{};          ///< Since time zero: see `TimeBase`.
  std::uint32_t checksum = 0;
  ImageLayout image{};
  Storage storage{};
};

/// The first eight values are the source's `DropCause`s.
enum class GapCause : std::uint8_t {
  ring_full,
  incomplete,
  camera_gap,
  too_large,
  relay_missed,
  unaligned,
  link,
  missed = Drops::max_causes,  ///< Overwritten in the ring before the archiver had copied it.
  malformed,                   ///< A block that was not a frame of this stream.
  write_failed,
  expired,     ///< From before the trigger, and no longer in the ring. The count is an estimate.
  never_came,  ///< Fewer frames came than were expected.
};

/// A word for programs, such as "ring_full"; "unknown" for a cause from a later version.
[[nodiscard]] std::string_view to_string(GapCause cause) noexcept;
/// The same for people.
[[nodiscard]] std::string_view explain(GapCause cause) noexcept;

struct GapRecord {
  std::uint64_t before_frame = 0;
  std::uint64_t count = 0;
  GapCause cause = GapCause::missed;
};

struct TriggerRecord {
  std::uint64_t frame = 0;  ///< The first frame at or after `time`; the frame count if none is.
  std::uint64_t sequence = 0;
  Clock::time_point time{};
  std::string source{};
};

struct SettingRecord {
  std::uint64_t frame = 0;  ///< The first frame for which it holds.
  std::uint64_t sequence = 0;
  Clock::time_point time{};
  std::string text{};  ///< "Feature=Value".
};

/// Something that the grabber reported during the recording, or another consumer's alarm.
struct MessageRecord {
  std::uint64_t frame = 0;  ///< The first frame at or after `time`.
  Clock::time_point time{};
  bool alarm = false;
  std::string text{};  ///< "kind: sentence".
};

/// What a recording's writer knew of its readings when it ended.
struct ReadingsTally {
  std::uint64_t missing = 0;  ///< Frames that the measurer with most such left out.
  std::uint64_t bytes = 0;    ///< Of readings.bin.
  std::uint32_t crc = 0;      ///< Of those bytes.
};

struct EndRecord {
  End end = End::finished;
  bool cut_short = false;     ///< It ended in good order, but for want of disk space.
  std::uint64_t corrupt = 0;  ///< Frames that arrived corrupt.
  Clock::time_point time{};
  std::string reason{};  ///< For people; empty when there is nothing to explain.
  Outcome outcome = Outcome::unstated;
  ReadingsTally readings{};
};

/// Where the frames' shot times come from.
struct TimeBase {
  bool camera_clock = false;  ///< Otherwise the host's.
  bool triggered = false;
  std::string origin{};       ///< The first trigger's source; "first frame" if there is none.
  Duration offset{};          ///< Time zero is the origin's time plus this.
  Duration zero_utc{};        ///< Time zero, since the epoch.
  bool of_replay = false;     ///< The times are a replay's, as its file had none.
  bool file_trigger = false;  ///< The origin is the trigger that a replayed file states.

  /// For exports and labels: "camera clock, from trigger (command) + 5.00 ms".
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::string_view clock() const noexcept { return camera_clock ? "camera" : "host"; }
};

/// Whether a recording holds all that it should: what `shot::judge` said of its window, and what
/// has become of its files since.
struct Verdict {
  std::uint64_t frames = 0;
  std::uint64_t missing = 0;  ///< In gaps, or named by the index but no longer on the disk.
  std::uint64_t corrupt = 0;
  std::uint64_t damaged_records = 0;
  std::optional<End> end{};  ///< Nothing if the recording is cut off or still being written.
  bool being_written = false;
  bool cut_short = false;
  std::string reason{};  ///< The end record's.
  Outcome stated = Outcome::unstated;
  bool readings_damaged = false;  ///< Only `verify` and `trim` look.

  [[nodiscard]] static Verdict of_no_recording(std::string why);

  [[nodiscard]] bool complete() const noexcept {
    return (end == End::finished || end == End::stopped) && !cut_short && missing == 0 &&
           corrupt == 0 && damaged_records == 0 && !readings_damaged;
  }
  /// Whole exactly if it is `complete`.
  [[nodiscard]] Outcome outcome() const noexcept;
  /// "complete, 40,890 frames, none lost", or what is wrong.
  [[nodiscard]] std::string describe() const;
};

}  // namespace ringside::recording
