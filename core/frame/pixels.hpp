#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "ringside/image.hpp"

namespace ringside::frame {

enum class Sample : std::uint8_t { u8, i8, u16, i16, u32, i32, f32, f64 };
/// For Bayer formats, the colours of the first two pixels of the first row.
enum class Colour : std::uint8_t { mono, rgb, bgr, bayer_gr, bayer_rg, bayer_gb, bayer_bg };
enum class Packing : std::uint8_t {
  none,
  lsb_stream,  ///< PFNC's "p": a stream of bits, lowest first.
  gige_pairs,  ///< GigE Vision's "Packed": two pixels in three bytes, their low bits in the middle.
};

struct FormatTraits {
  PixelFormat format;
  std::string_view name;
  Sample sample;  ///< After unpacking.
  std::uint8_t channels;
  std::uint8_t depth;  ///< Significant bits of a sample.
  Colour colour;
  Packing packing;
};

[[nodiscard]] std::span<const FormatTraits> all_formats() noexcept;
/// Throws for a code that this version does not know.
[[nodiscard]] const FormatTraits& traits_of(PixelFormat format);
/// Throws, with examples, for a name that is no format's.
[[nodiscard]] PixelFormat parse_pixel_format(std::string_view name);
/// The plain mono, RGB or RGBa format for such samples, if there is one.
[[nodiscard]] std::optional<PixelFormat> format_for(Sample sample, unsigned channels) noexcept;
[[nodiscard]] std::size_t sample_bytes(Sample sample) noexcept;
/// The lowest and the highest value of a sample; nothing for floats.
[[nodiscard]] std::optional<std::pair<double, double>> range_of(
    const FormatTraits& traits) noexcept;

/// The size of the image as a C-order array of (height, width, channels) whole samples.
[[nodiscard]] std::size_t unpacked_size(const ImageLayout& image);
/// True if the pixels are that array already.
[[nodiscard]] bool is_unpacked(const ImageLayout& image);
/// Writes that array: padding dropped, packed samples widened without scaling, colour as RGB.
void unpack(const ImageLayout& image, std::span<const std::byte> pixels, std::span<std::byte> out);
/// The reverse of `unpack`. Padding becomes zero.
void pack(const ImageLayout& image, std::span<const std::byte> array, std::span<std::byte> pixels);

}  // namespace ringside::frame
