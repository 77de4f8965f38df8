#pragma once

#include <filesystem>

#include "core/recording/segment_reader.hpp"

// One stream of a recording of cuts. It has the path RECORDING/STREAM, although no such folder
// exists, and a `Reader` of that path sees an ordinary recording.
namespace ringside::recording {

/// True if `path` is that of one stream of a recording of cuts.
[[nodiscard]] bool names_stream(const std::filesystem::path& path);
/// For whatever needs pictures: throws, listing the streams, if `reader` has whole cuts.
void require_one_stream(const Reader& reader);

class Plane {
 public:
  Plane(const StreamInfo& cuts, std::string_view name);

  [[nodiscard]] const StreamInfo& stream() const noexcept { return stream_; }
  /// The plane's own record, from its cut's.
  [[nodiscard]] FrameRecord narrow(const FrameRecord& cut, const SegmentReader& segments) const;
  /// Takes a record that `narrow` made.
  [[nodiscard]] Integrity read(const FrameRecord& plane, const SegmentReader& segments,
                               std::span<std::byte> pixels) const;

 private:
  /// Reads only those bytes of a cut unless it is compressed. False if they are not there.
  [[nodiscard]] bool read_part(const FrameRecord& frame, const SegmentReader& segments,
                               std::uint64_t offset, std::span<std::byte> part) const;

  ImageLayout carrier_;
  std::size_t index_;
  std::uint64_t offset_;
  StreamInfo stream_;
};

}  // namespace ringside::recording
