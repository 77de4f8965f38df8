#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/frame/pixels.hpp"

namespace ringside {
namespace {

constexpr auto format_table = [] {
  using enum PixelFormat;
  using enum frame::Sample;
  using enum frame::Colour;
  using enum frame::Packing;
  return std::to_array<frame::FormatTraits>({
      {mono8, "Mono8", u8, 1, 8, mono, none},
      {mono8s, "Mono8s", i8, 1, 8, mono, none},
      {mono10, "Mono10", u16, 1, 10, mono, none},
      {mono10_packed, "Mono10Packed", u16, 1, 10, mono, gige_pairs},
      {mono10p, "Mono10p", u16, 1, 10, mono, lsb_stream},
      {mono12, "Mono12", u16, 1, 12, mono, none},
      {mono12_packed, "Mono12Packed", u16, 1, 12, mono, gige_pairs},
      {mono12p, "Mono12p", u16, 1, 12, mono, lsb_stream},
      {mono14, "Mono14", u16, 1, 14, mono, none},
      {mono14p, "Mono14p", u16, 1, 14, mono, lsb_stream},
      {mono16, "Mono16", u16, 1, 16, mono, none},
      {mono32u, "Mono32", u32, 1, 32, mono, none},
      {bayer_gr8, "BayerGR8", u8, 1, 8, bayer_gr, none},
      {bayer_rg8, "BayerRG8", u8, 1, 8, bayer_rg, none},
      {bayer_gb8, "BayerGB8", u8, 1, 8, bayer_gb, none},
      {bayer_bg8, "BayerBG8", u8, 1, 8, bayer_bg, none},
      {bayer_gr10, "BayerGR10", u16, 1, 10, bayer_gr, none},
      {bayer_rg10, "BayerRG10", u16, 1, 10, bayer_rg, none},
      {bayer_gb10, "BayerGB10", u16, 1, 10, bayer_gb, none},
      {bayer_bg10, "BayerBG10", u16, 1, 10, bayer_bg, none},
      {bayer_gr12, "BayerGR12", u16, 1, 12, bayer_gr, none},
      {bayer_rg12, "BayerRG12", u16, 1, 12, bayer_rg, none},
      {bayer_gb12, "BayerGB12", u16, 1, 12, bayer_gb, none},
      {bayer_bg12, "BayerBG12", u16, 1, 12, bayer_bg, none},
      {bayer_gr16, "BayerGR16", u16, 1, 16, bayer_gr, none},
      {bayer_rg16, "BayerRG16", u16, 1, 16, bayer_rg, none},
      {bayer_gb16, "BayerGB16", u16, 1, 16, bayer_gb, none},
      {bayer_bg16, "BayerBG16", u16, 1, 16, bayer_bg, none},
      {bayer_gr10p, "BayerGR10p", u16, 1, 10, bayer_gr, lsb_stream},
      {bayer_rg10p, "BayerRG10p", u16, 1, 10, bayer_rg, lsb_stream},
      {bayer_gb10p, "BayerGB10p", u16, 1, 10, bayer_gb, lsb_stream},
      {bayer_bg10p, "BayerBG10p", u16, 1, 10, bayer_bg, lsb_stream},
      {bayer_gr12p, "BayerGR12p", u16, 1, 12, bayer_gr, lsb_stream},
      {bayer_rg12p, "BayerRG12p", u16, 1, 12, bayer_rg, lsb_stream},
      {bayer_gb12p, "BayerGB12p", u16, 1, 12, bayer_gb, lsb_stream},
      {bayer_bg12p, "BayerBG12p", u16, 1, 12, bayer_bg, lsb_stream},
      {bayer_gr10_packed, "BayerGR10Packed", u16, 1, 10, bayer_gr, gige_pairs},
      {bayer_rg10_packed, "BayerRG10Packed", u16, 1, 10, bayer_rg, gige_pairs},
      {bayer_gb10_packed, "BayerGB10Packed", u16, 1, 10, bayer_gb, gige_pairs},
      {bayer_bg10_packed, "BayerBG10Packed", u16, 1, 10, bayer_bg, gige_pairs},
      {bayer_gr12_packed, "BayerGR12Packed", u16, 1, 12, bayer_gr, gige_pairs},
      {bayer_rg12_packed, "BayerRG12Packed", u16, 1, 12, bayer_rg, gige_pairs},
      {bayer_gb12_packed, "BayerGB12Packed", u16, 1, 12, bayer_gb, gige_pairs},
      {bayer_bg12_packed, "BayerBG12Packed", u16, 1, 12, bayer_bg, gige_pairs},
      {rgb8, "RGB8", u8, 3, 8, rgb, none},
      {bgr8, "BGR8", u8, 3, 8, bgr, none},
      {rgba8, "RGBa8", u8, 4, 8, rgb, none},
      {bgra8, "BGRa8", u8, 4, 8, bgr, none},
      {rgb10, "RGB10", u16, 3, 10, rgb, none},
      {bgr10, "BGR10", u16, 3, 10, bgr, none},
      {rgb12, "RGB12", u16, 3, 12, rgb, none},
      {bgr12, "BGR12", u16, 3, 12, bgr, none},
      {rgb16, "RGB16", u16, 3, 16, rgb, none},
      {rgba16, "RGBa16", u16, 4, 16, rgb, none},
      {mono16s, "Mono16s", i16, 1, 16, mono, none},
      {mono32s, "Mono32s", i32, 1, 32, mono, none},
      {mono32f, "Mono32f", f32, 1, 32, mono, none},
      {mono64f, "Mono64f", f64, 1, 64, mono, none},
      {rgb32f, "RGB32f", f32, 3, 32, rgb, none},
  });
}();

const frame::FormatTraits* find_traits(PixelFormat format) noexcept {
  const auto* found = std::ranges::find(format_table, format, &frame::FormatTraits::format);
  return found == format_table.end() ? nullptr : found;
}

}  // namespace

std::string_view to_string(PixelFormat format) noexcept {
  const auto* traits = find_traits(format);
  return traits == nullptr ? std::string_view() : traits->name;
}

std::optional<PixelFormat> pixel_format_named(std::string_view name) noexcept {
  for (const auto& traits : format_table) {
    if (lower_case(traits.name) == lower_case(name)) return traits.format;
  }
  return std::nullopt;
}

namespace frame {

std::span<const FormatTraits> all_formats() noexcept { return format_table; }

const FormatTraits& traits_of(PixelFormat format) {
  if (const auto* traits = find_traits(format)) return *traits;
  throw bad_input("pixel format {:#010x} is not one that Ringside knows: choose another",
                  static_cast<std::uint32_t>(format));
}

PixelFormat parse_pixel_format(std::string_view name) {
  if (const auto format = pixel_format_named(name)) return *format;
  throw bad_input(
      "{} is not a pixel format: use a PFNC name such as Mono8, Mono12p, Mono16, BayerRG8 or RGB8",
      in_quotes(name));
}

std::optional<PixelFormat> format_for(Sample sample, unsigned channels) noexcept {
  for (const auto& traits : format_table) {
    const bool plain = traits.colour == Colour::mono || traits.colour == Colour::rgb;
    if (plain && traits.sample == sample && traits.channels == channels &&
        traits.depth == 8 * sample_bytes(sample)) {
      return traits.format;
    }
  }
  return std::nullopt;
}

std::optional<std::pair<double, double>> range_of(const FormatTraits& traits) noexcept {
  using enum Sample;
  if (traits.sample == f32 || traits.sample == f64) return {};
  const bool is_signed = traits.sample == i8 || traits.sample == i16 || traits.sample == i32;
  const double low = is_signed ? -std::ldexp(1, traits.depth - 1) : 0;
  return std::pair(low, low + std::ldexp(1, traits.depth) - 1);
}

std::size_t sample_bytes(Sample sample) noexcept {
  switch (sample) {
    case Sample::u8:
    case Sample::i8:
      return 1;
    case Sample::u16:
    case Sample::i16:
      return 2;
    case Sample::u32:
    case Sample::i32:
    case Sample::f32:
      return 4;
    case Sample::f64:
      break;
  }
  return 8;
}

}  // namespace frame
}  // namespace ringside
