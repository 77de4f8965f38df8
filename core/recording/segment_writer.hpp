#pragma once

#include <memory>
#include <span>

#include "core/recording/codec.hpp"
#include "core/recording/destination.hpp"
#include "core/recording/format.hpp"
#include "core/recording/staging.hpp"
#include "core/recording/writer.hpp"

namespace ringside::recording {

struct SegmentFile {
  os::FileDescriptor file;
  std::string name;
};

/// Appends chunks of pixels to a recording's segments.
class SegmentWriter {
 public:
  SegmentWriter(Destination& destination, const StreamInfo& stream, const WriterOptions& options,
                std::size_t chunk_bytes);

  /// Writes the frames that `records` place in `chunk`, and places them in a segment instead.
  /// Returns how many of the records come before the first frame that could not be written.
  std::size_t write(const StagingBuffer& chunk, std::size_t used,
                    std::span<format::Record> records);
  /// Cuts the padding off the segment, so that the loss of even its last byte shows.
  void trim() noexcept;

  /// The segment last written to, if any.
  [[nodiscard]] const std::shared_ptr<SegmentFile>& segment() const noexcept { return segment_; }

 private:
  bool open_next();
  std::size_t compress(std::span<const std::byte> chunk, std::span<format::Record> records);

  Destination& destination_;
  std::uint64_t segment_bytes_;
  StagingBuffer packed_;  ///< Only when compressing.
  Encoder encoder_;
  std::shared_ptr<SegmentFile> segment_;
  std::uint32_t number_ = 0;
  std::uint64_t end_ = 0;  ///< Of the segment's last frame.
};

}  // namespace ringside::recording
