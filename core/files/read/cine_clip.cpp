// Vision Research's Phantom .cine: a file header, a bitmap header, a SETUP block, tagged blocks, a
// table of image offsets, and images that each begin with an annotation.

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/base/text.hpp"
#include "core/files/read/cine_header.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/details.hpp"
#include "core/files/read/file_clip.hpp"

namespace ringside::files {
namespace {

StoredImage cine_image(const InputFile& file, const Fields& header, const Fields& setup) {
  const Fields bitmap =
      file.fields(header.get<std::uint32_t>(cine_header::bitmap_at), cine_bitmap::size);
  if (bitmap.size() < cine_bitmap::size) throw cut_off(file.name());
  const auto compression = header.get<std::uint16_t>(cine_header::compression);
  if (compression == cine_header::jpeg) throw unsupported(file.name(), "JPEG-compressed frames");

  const std::int64_t height = bitmap.get<std::int32_t>(cine_bitmap::height);
  StoredImage image{.width = bitmap.get<std::uint32_t>(cine_bitmap::width),
                    .height = static_cast<std::uint64_t>(std::abs(height))};
  const unsigned bits = bitmap.get<std::uint16_t>(cine_bitmap::bit_count);
  const auto packing = bitmap.get<std::uint32_t>(cine_bitmap::packing);
  if (packing == cine_bitmap::packed_10 || packing == cine_bitmap::packed_12) {
    image.sample.bits = packing == cine_bitmap::packed_10 ? 10 : 12;
  } else if (packing == 0 && (bits == 8 || bits == 16 || bits == 24 || bits == 48)) {
    image.channels = bits % 24 == 0 ? 3 : 1;
    image.sample.bits = bits / static_cast<unsigned>(image.channels);
    if (image.channels == 1) image.depth = setup.get<std::uint32_t>(cine_setup::real_bits);
    image.bottom_up = height > 0;
    if (image.channels == 3) image.colour = frame::Colour::bgr;
  } else {
    throw unsupported(file.name(), fmt::format("{}-bit frames of packing {}", bits, packing));
  }
  if (compression == cine_header::mosaic && image.channels == 1) {
    // The top byte marks the gray heads of a camera that has several.
    const std::uint32_t cfa = setup.get<std::uint32_t>(cine_setup::cfa) & 0xFF'FFFFU;
    if (cfa == 3) image.colour = frame::Colour::bayer_gb;
    if (cfa == 4) image.colour = frame::Colour::bayer_rg;
  }
  return image;
}

class CineClip final : public FileClip {
 public:
  CineClip(InputFile file, const ClipOptions& options)
      : file_(std::make_shared<InputFile>(std::move(file))) {
    const CineHeaders headers(*file_);
    offsets_at_ = headers.header.get<std::uint32_t>(cine_header::offsets_at);
    offset_bytes_ = headers.header.get<std::uint16_t>(cine_header::version) == 0 ? 4 : 8;
    image_ = cine_image(*file_, headers.header, headers.setup);
    const ImageLayout layout = image_.layout(file_->name());

    const std::uint64_t claimed = headers.header.get<std::uint32_t>(cine_header::image_count);
    const std::uint64_t held = count_whole_frames(claimed);
    if (held != 0) fit_rows(locate(0).bytes);
    timing_ = cine_timing(file_, headers, frames_to_replay(file_->name(), claimed, held, options));
    info_ = timing_.info;
    info_.kind = "Phantom cine";
    info_.image = layout;
    if (image_.sample.bits == 10) {
      note_nonlinear(info_, "the camera packed 12 bits into 10 along a gamma curve");
    } else if (image_.channels == 3) {
      note_nonlinear(info_,
                     "a cine in interpolated colour has as a rule been processed for display");
    }
  }

  ClipFrame read(std::uint64_t index, std::span<std::byte> pixels) override {
    const Place place = locate(index);
    if (place.bytes != image_bytes_) {
      throw damaged(file_->name(), fmt::format("frame {} is not the size of the others", index));
    }
    read_stored(*file_, place.offset, image_, pixels);
    return {.time = timing_.time_of(index)};
  }

 private:
  struct Place {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;  ///< 0 if the file does not hold the image whole.
  };

  /// An annotation begins with its own size and ends with the image's.
  [[nodiscard]] Place locate(std::uint64_t index) const {
    const std::uint64_t start = file_->fields(offsets_at_ + (index * offset_bytes_), offset_bytes_)
                                    .number(0, offset_bytes_, false);
    const std::uint64_t annotation = file_->fields(start, 4).get<std::uint32_t>(0);
    if (start < offsets_at_ || annotation < 8) return {};
    const std::uint64_t bytes = file_->fields(start + annotation - 4, 4).get<std::uint32_t>(0);
    return file_->holds(start + annotation, bytes) ? Place{start + annotation, bytes} : Place{};
  }

  /// Images lie in order, so a cut takes the last ones.
  [[nodiscard]] std::uint64_t count_whole_frames(std::uint64_t claimed) const {
    const std::uint64_t most =
        std::min(claimed, file_->room_for(offsets_at_, offset_bytes_, offset_bytes_));
    if (most != 0 && locate(most - 1).bytes != 0) return most;
    return *std::ranges::partition_point(
        std::views::iota(std::uint64_t{0}, most),
        [this](std::uint64_t index) { return locate(index).bytes != 0; });
  }

  /// Rows may be padded to four bytes, as in any Windows bitmap.
  void fit_rows(std::uint64_t bytes) {
    image_bytes_ = bytes;
    if (bytes == image_.size()) return;
    image_.row_bytes = (image_.bytes_in_row() + 3) / 4 * 4;
    if (bytes != image_.size()) throw damaged(file_->name(), "its frames do not match its header");
  }

  std::shared_ptr<const InputFile> file_;
  Timing timing_;
  StoredImage image_;
  std::uint64_t image_bytes_ = 0;
  std::uint64_t offsets_at_ = 0;
  std::size_t offset_bytes_ = 8;
};

}  // namespace

ClipPointer open_if_cine(InputFile& file, const Fields& start, const ClipOptions& options) {
  if (!is_cine(start)) return nullptr;
  if (lower_case(file.path().extension().native()) == ".chd") {
    throw bad_input("{} only describes frames: name the video beside it, or its folder of images",
                    file.name());
  }
  return std::make_unique<CineClip>(std::move(file), options);
}

}  // namespace ringside::files
