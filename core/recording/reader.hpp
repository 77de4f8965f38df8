#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "core/recording/manifest.hpp"
#include "core/recording/records.hpp"

namespace ringside::recording {

enum class Integrity : std::uint8_t {
  intact,
  corrupt,  ///< The pixels are as stored but fail their checksum; zeros if they do not decompress.
  missing,  ///< The record is damaged or the bytes cannot be read. The pixels are zeros.
};

/// True if `folder` has a recording.json.
[[nodiscard]] bool is_recording(const std::filesystem::path& folder);

/// A recording as it stood when it was opened, whether finished, cut off or still growing. Opening
/// reads a few records for each gap, trigger and segment, however many frames there are. Any
/// number of threads may use one reader at once.
class Reader {
 public:
  /// Takes the folder or its recording.json. Throws an `Error` of kind `bad_input` if it is not a
  /// recording that this version can read, or one of its files cannot be read. Damage to the
  /// index or pixels never throws.
  explicit Reader(const std::filesystem::path& path);
  Reader(Reader&&) noexcept;
  Reader& operator=(Reader&&) noexcept;
  ~Reader();

  [[nodiscard]] const std::filesystem::path& folder() const noexcept;
  /// With the notes, metadata and time zero that were added after the shot.
  [[nodiscard]] const Manifest& manifest() const noexcept;
  [[nodiscard]] const TimeBase& time_base() const noexcept;
  /// From the index and the files' sizes. Only `verify` finds bytes that changed on the disk.
  [[nodiscard]] const Verdict& verdict() const noexcept;
  /// Zeros if it has no end, or is from before readings.
  [[nodiscard]] ReadingsTally readings_tally() const noexcept;
  /// The size of the index and the segments.
  [[nodiscard]] std::uint64_t disk_bytes() const noexcept;

  [[nodiscard]] std::uint64_t frame_count() const noexcept;
  /// Throws unless `index < frame_count()`.
  [[nodiscard]] FrameRecord frame(std::uint64_t index) const;
  /// Up to `count` frames from `first` on, for the price of about one.
  [[nodiscard]] std::vector<FrameRecord> frames(std::uint64_t first, std::size_t count) const;
  /// The first frame whose shot time is `time` or later; `frame_count()` if there is none.
  [[nodiscard]] std::uint64_t first_frame_at(Duration shot_time) const;

  /// Fills `pixels`, of `manifest().stream.image.size()` bytes, and checks them.
  [[nodiscard]] Integrity read(const FrameRecord& frame, std::span<std::byte> pixels) const;
  /// Fills `pixels` with the frames back to back. Neighbours on the disk take one system call, so
  /// this is the fast way, a megabyte or so at a time.
  [[nodiscard]] std::vector<Integrity> read(std::span<const FrameRecord> frames,
                                            std::span<std::byte> pixels) const;

  [[nodiscard]] const std::vector<GapRecord>& gaps() const noexcept;
  [[nodiscard]] const std::vector<TriggerRecord>& triggers() const noexcept;
  [[nodiscard]] const std::vector<SettingRecord>& settings() const noexcept;
  [[nodiscard]] const std::vector<MessageRecord>& messages() const noexcept;
  /// Frames after the last, which the index names but whose pixels were cut off.
  [[nodiscard]] std::uint64_t frames_cut_off() const noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ringside::recording
