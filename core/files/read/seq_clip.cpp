// NorPix StreamPix .seq: a header, then frames that are each followed by a timestamp. Uncompressed
// frames lie a fixed step apart; a JPEG frame begins with its own length.

#include "core/files/read/complaints.hpp"
#include "core/files/read/details.hpp"
#include "core/files/read/file_clip.hpp"
#include "core/files/read/header_text.hpp"
#include "core/files/read/image_decoder.hpp"
#include "core/files/read/image_header.hpp"
#include "core/files/read/timing.hpp"

namespace ringside::files {
namespace {

namespace seq_header {
constexpr std::size_t size = 1024;
constexpr std::size_t version = 28, description = 36, width = 548, height = 552, bits = 556;
constexpr std::size_t real_bits = 560, image_bytes = 564, format = 568, frames = 572, step = 580;
constexpr std::size_t rate = 584, compression = 620;
}  // namespace seq_header

enum class SeqFormat : std::uint16_t {
  mono = 100,
  mosaic = 101,
  mono_jpeg = 102,
  mosaic_jpeg = 103,
  mono_high = 112,
  mosaic_high = 113,
  mono_high_swapped = 114,
  mosaic_high_swapped = 115,
  bgr = 200,
  bgr_jpeg = 201,
  rgb = 400,
  bgrx = 500,
};

StoredImage seq_image(const InputFile& file, const Fields& header) {
  StoredImage image{.width = header.get<std::uint32_t>(seq_header::width),
                    .height = header.get<std::uint32_t>(seq_header::height)};
  const auto format = header.get<SeqFormat>(seq_header::format);
  switch (format) {
    case SeqFormat::mono:
    case SeqFormat::mosaic:
      image.depth = header.get<std::uint32_t>(seq_header::real_bits);
      break;
    case SeqFormat::mono_high:
    case SeqFormat::mosaic_high:
      break;
    case SeqFormat::mono_high_swapped:
    case SeqFormat::mosaic_high_swapped:
      image.sample.big_endian = true;
      break;
    case SeqFormat::bgr:
    case SeqFormat::bgrx:
    case SeqFormat::rgb:
      image.channels = format == SeqFormat::bgrx ? 4 : 3;
      image.colour = format == SeqFormat::rgb ? frame::Colour::rgb : frame::Colour::bgr;
      break;
    default:
      throw unsupported(file.name(),
                        fmt::format("StreamPix image format {}", static_cast<unsigned>(format)));
  }
  const auto bits = header.get<std::uint32_t>(seq_header::bits);
  image.sample.bits = bits / static_cast<unsigned>(image.channels);
  if (bits % (8 * image.channels) != 0 || !std::has_single_bit(image.sample.bits)) {
    throw unsupported(file.name(), fmt::format("packed {}-bit pixels", bits));
  }
  return image;
}

/// The description is UTF-16 or plain bytes.
std::string seq_description(const Fields& header) {
  constexpr std::size_t bytes = 512;
  if (header.get<char>(seq_header::description + 1) != 0) {
    return header.text(seq_header::description, bytes);
  }
  return from_utf16(header.bytes().substr(seq_header::description, bytes), false);
}

class SeqClip final : public FileClip {
 public:
  SeqClip(InputFile file, const ClipOptions& options) : file_(std::move(file)) {
    const Fields header = file_.fields(0, seq_header::size);
    if (header.size() < seq_header::size) throw cut_off(file_.name());
    modern_ = header.get<std::int32_t>(seq_header::version) >= 5;
    const auto format = header.get<SeqFormat>(seq_header::format);
    const std::uint32_t compression =
        modern_ ? header.get<std::uint32_t>(seq_header::compression) : 0;
    if (compression > 1) {
      throw unsupported(file_.name(), fmt::format("StreamPix compression {}", compression));
    }
    const bool jpeg = compression == 1 || format == SeqFormat::mono_jpeg ||
                      format == SeqFormat::mosaic_jpeg || format == SeqFormat::bgr_jpeg;
    const std::uint64_t claimed = header.get<std::uint32_t>(seq_header::frames);
    const std::uint64_t held = jpeg ? find_jpegs(claimed) : find_uncompressed(header);

    info_.kind = "StreamPix sequence";
    // A sequence that was never closed still claims no frames.
    info_.frames = frames_to_replay(file_.name(), claimed != 0 ? claimed : held, held, options);
    info_.rate_hz = plausible_rate(header.get<double>(seq_header::rate));
    settle_rate(
        info_, [this](std::uint64_t index) { return time_of(index); },
        std::chrono::microseconds(modern_ ? 1 : 1000));
    add_detail(info_, "description", seq_description(header));
  }

  ClipFrame read(std::uint64_t index, std::span<std::byte> pixels) override {
    const Extent extent = extent_of(index);
    if (jpegs_.empty()) {
      read_stored(file_, extent.offset, image_, pixels);
    } else {
      DecodedImage(file_.name(), file_.fields(extent.offset, extent.bytes))
          .copy_to(info_.image, pixels);
    }
    return {.time = time_of(index)};
  }

 private:
  struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
  };

  std::uint64_t find_uncompressed(const Fields& header) {
    image_ = seq_image(file_, header);
    info_.image = image_.layout(file_.name());
    first_ = {.offset = modern_ ? 8192 : seq_header::size,
              .bytes = header.get<std::uint32_t>(seq_header::image_bytes)};
    step_ = header.get<std::uint32_t>(seq_header::step);
    if (first_.bytes < image_.size() || step_ < first_.bytes) {
      throw damaged(file_.name(), "its frames do not match its header");
    }
    if (first_.bytes % image_.height == 0) image_.row_bytes = first_.bytes / image_.height;
    return file_.room_for(first_.offset, first_.bytes, step_);
  }

  /// The length that precedes a JPEG counts itself.
  [[nodiscard]] std::optional<Extent> jpeg_at(std::uint64_t offset) const {
    const Fields start = file_.fields(offset, 6);
    const std::uint64_t length = start.get<std::uint32_t>(0);
    if (length < 8 || start.number(4, 2, true) != 0xFFD8 || !file_.holds(offset, length)) return {};
    return Extent{.offset = offset + 4, .bytes = length - 4};
  }

  std::uint64_t find_jpegs(std::uint64_t claimed) {
    std::optional<Extent> next = jpeg_at(seq_header::size);
    if (!next) next = jpeg_at(8192);
    if (!next) throw cut_off(file_.name());
    info_.image = DecodedImage(file_.name(), file_.fields(next->offset, next->bytes)).layout();
    while (next && (claimed == 0 || jpegs_.size() < claimed)) {
      jpegs_.push_back(*next);
      const std::uint64_t end = next->offset + next->bytes;
      // Writers pad the timestamp to 8 or to 16 bytes.
      next = jpeg_at(end + 8);
      if (!next) next = jpeg_at(end + 16);
    }
    return jpegs_.size();
  }

  [[nodiscard]] Extent extent_of(std::uint64_t index) const {
    if (!jpegs_.empty()) return jpegs_.at(index);
    return {.offset = first_.offset + (index * step_), .bytes = first_.bytes};
  }

  /// Seconds since 1970, milliseconds and, from version 5, microseconds.
  [[nodiscard]] std::optional<Duration> time_of(std::uint64_t index) const {
    const Extent extent = extent_of(index);
    const std::size_t bytes = modern_ ? 8 : 6;
    if (jpegs_.empty() && step_ < extent.bytes + bytes) return std::nullopt;
    const Fields stamp = file_.fields(extent.offset + extent.bytes, bytes);
    if (stamp.size() < bytes) return std::nullopt;
    return std::chrono::seconds(stamp.get<std::uint32_t>(0)) +
           std::chrono::milliseconds(stamp.get<std::uint16_t>(4)) +
           std::chrono::microseconds(stamp.get<std::uint16_t>(6));
  }

  InputFile file_;
  bool modern_ = false;
  StoredImage image_;
  Extent first_;
  std::uint64_t step_ = 0;
  std::vector<Extent> jpegs_;
};

}  // namespace

ClipPointer open_if_seq(InputFile& file, const Fields& start, const ClipOptions& options) {
  const auto version = start.get<std::int32_t>(seq_header::version);
  if (start.get<std::uint32_t>(0) != 0xFEED || version <= 0 || version >= 32) return nullptr;
  return std::make_unique<SeqClip>(std::move(file), options);
}

}  // namespace ringside::files
