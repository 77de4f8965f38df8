#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/recording/disk.hpp"
#include "core/recording/folder.hpp"
#include "core/recording/manifest.hpp"
#include "core/recording/readings_writer.hpp"
#include "core/recording/records.hpp"

namespace ringside::recording {

struct WriterOptions {
  Compression compress = Compression::none;
  std::uint64_t segment_bytes = std::uint64_t{1} << 30U;  ///< A segment ends once it is this long.
  std::size_t chunk_bytes = std::size_t{8} << 20U;        ///< Of one write, or one frame if more.
  std::size_t staging_bytes = std::size_t{96} << 20U;     ///< Of all chunks, and at least two.
  std::shared_ptr<Disk> disk = std::make_shared<Disk>();
};

struct WriterProgress {
  std::uint64_t frames = 0;     ///< Synced and named by the index.
  std::uint64_t bytes = 0;      ///< Their pixels, as stored.
  std::uint64_t unwritten = 0;  ///< Bytes that were added and have yet to reach the disk.
};

/// Writes one recording. One thread adds to it and never touches the disk; threads of the writer's
/// own do. A write that fails ends the recording: see `error`.
///
///     Writer writer(Folder::claim(path), {.stream = {.image = image}});
///     writer.add_frame(sequence, frame);
///     writer.finish({});
class Writer {
 public:
  /// Returns at once. If the recording cannot even be begun, `error` says so and nothing is left.
  Writer(Folder folder, const Manifest& manifest, const WriterOptions& options = {});
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  /// Without `finish`, writes what was added and leaves the recording cut off.
  ~Writer();

  /// Staging memory for one or more whole frames; empty if the disk frees none in time. Frames
  /// that are copied here back to back and then added in order are not copied again.
  [[nodiscard]] std::span<std::byte> room(Duration timeout);
  /// Waits for room unless the pixels lie in the last `room`. They must be the stream's size.
  void add_frame(std::uint64_t sequence, const FrameView& frame);
  void add_gap(GapCause cause, std::uint64_t count);
  void add_trigger(const ring::Trigger& trigger);
  void add_setting(const SettingRecord& setting);
  void add_message(const MessageRecord& message);
  [[nodiscard]] PendingReadings& readings() noexcept;
  /// Call this several times a second: it sends off a chunk that is slow to fill.
  void tick();

  /// Writes and syncs everything, then the end record, and says what the recording holds.
  Verdict finish(EndRecord end);

  /// The sentence of the write that failed. Frames added after it become a gap.
  [[nodiscard]] std::optional<std::string> error() const;
  /// After `finish`: the errno value of the write that cost readings, or 0.
  [[nodiscard]] int readings_error() const noexcept;
  [[nodiscard]] WriterProgress progress() const;
  /// Where the recording is now, even if its folder has been renamed.
  [[nodiscard]] std::filesystem::path folder() const;
  /// How long the disk has been at one write or flush. Any thread may ask, during `finish` too.
  [[nodiscard]] Duration disk_busy_for() const noexcept;

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace ringside::recording
