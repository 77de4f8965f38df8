#include "core/recording/segment_writer.hpp"

#include <fcntl.h>

#include <algorithm>
#include <tuple>

namespace ringside::recording {

SegmentWriter::SegmentWriter(Destination& destination, const StreamInfo& stream,
                             const WriterOptions& options, std::size_t chunk_bytes)
    : destination_(destination),
      segment_bytes_(options.segment_bytes),
      packed_(options.compress != Compression::none ? StagingBuffer(chunk_bytes) : StagingBuffer()),
      encoder_(options.compress, stream) {}

bool SegmentWriter::open_next() {
  trim();
  const std::uint32_t number = segment_ ? number_ + 1 : 0;
  std::string name = format::segment_name(number);
  os::FileDescriptor file = destination_.create(name);
  if (!file) return false;
  // Asked for afterwards: a file system that refuses it leaves the file buffered.
  ::fcntl(file.get(), F_SETFL, O_DIRECT);
  segment_ = std::make_shared<SegmentFile>(SegmentFile{std::move(file), std::move(name)});
  number_ = number;
  end_ = 0;
  encoder_.restart();  // So that a lost segment takes no frame of another.
  return true;
}

std::size_t SegmentWriter::compress(std::span<const std::byte> chunk,
                                    std::span<format::Record> records) {
  std::size_t used = 0;
  for (format::Record& record : records) {
    if (record.type != format::Type::frame) continue;
    format::FrameBody& frame = record.frame;
    const Encoded encoded = encoder_.encode(chunk.subspan(frame.offset, frame.raw_size),
                                            packed_.bytes().subspan(used, frame.raw_size));
    record.code = static_cast<std::uint8_t>(encoded.codec);
    frame.offset = used;
    frame.stored_size = encoded.size;
    used += encoded.size;
  }
  encoder_.let_go();
  return used;
}

std::size_t SegmentWriter::write(const StagingBuffer& chunk, std::size_t used,
                                 std::span<format::Record> records) {
  if (used == 0) return records.size();
  if ((!segment_ || end_ >= segment_bytes_) && !open_next()) return 0;
  if (packed_) used = compress(chunk.bytes(), records);
  const auto bytes = (packed_ ? packed_ : chunk).bytes().first(whole_blocks(used));
  std::ranges::fill(bytes.subspan(used), std::byte{});

  const std::uint64_t start = whole_blocks(end_);
  const Disk::Written written =
      destination_.disk().write_all(Disk::File::segment, segment_->file.get(), bytes, start);
  if (written.error != 0) destination_.fail(segment_->name, written.error);

  for (std::size_t i = 0; i < records.size(); ++i) {
    if (records[i].type != format::Type::frame) continue;
    format::FrameBody& frame = records[i].frame;
    if (frame.offset + frame.stored_size > written.bytes) return i;
    frame.segment = number_;
    frame.offset += start;
    end_ = frame.offset + frame.stored_size;
  }
  return records.size();
}

void SegmentWriter::trim() noexcept {
  if (segment_) std::ignore = ::ftruncate(segment_->file.get(), static_cast<off_t>(end_));
}

}  // namespace ringside::recording
