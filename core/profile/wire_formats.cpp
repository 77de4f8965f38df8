#include "core/profile/wire_formats.hpp"

#include <array>

#include "core/base/text.hpp"

namespace ringside::profile {
namespace {

constexpr auto wire_format_table = [] {
  using enum PixelFormat;
  using enum WireFormat::Coding;
  return std::to_array<WireFormat>({
      {"YUV422Packed", 0x0210001F, rgb8, yuv, 16, "UYVY"},
      {"YUV422_8_UYVY", 0x0210001F, rgb8, yuv, 16, "UYVY"},
      {"YCbCr422_8_CbYCrY", 0x02100043, rgb8, yuv, 16, "UYVY"},
      {"YUV422_8", 0x02100032, rgb8, yuv, 16, "YUYV"},
      {"YUV422_YUYV_Packed", 0x02100032, rgb8, yuv, 16, "YUYV"},
      {"YCbCr422_8", 0x0210003B, rgb8, yuv, 16, "YUYV"},
      {"YUV411Packed", 0x020C001E, rgb8, yuv, 12, "UYYVYY"},
      {"YUV411_8_UYYVYY", 0x020C001E, rgb8, yuv, 12, "UYYVYY"},
      {"YCbCr411_8_CbYYCrYY", 0x020C003C, rgb8, yuv, 12, "UYYVYY"},
      {"YCbCr411_8", 0x020C005A, rgb8, yuv, 12, "YYUYYV"},
      {"YUV444Packed", 0x02180020, rgb8, yuv, 24, "UYV"},
      {"YUV8_UYV", 0x02180020, rgb8, yuv, 24, "UYV"},
      {"YCbCr8_CbYCr", 0x0218003A, rgb8, yuv, 24, "UYV"},
      {"YCbCr8", 0x0218005B, rgb8, yuv, 24, "YUV"},
      {"Polarized8", 0, mono8, renamed, 8},
      {"Polarized10p", 0, mono10p, renamed, 10},
      {"Polarized12p", 0, mono12p, renamed, 12},
      {"Polarized16", 0, mono16, renamed, 16},
      {"BayerRGPolarized8", 0, mono8, renamed, 8},
      {"BayerRGPolarized10p", 0, mono10p, renamed, 10},
      {"BayerRGPolarized12p", 0, mono12p, renamed, 12},
      {"BayerRGPolarized16", 0, mono16, renamed, 16},
      {"Mono10pmsb", 0, mono10, msb_stream, 10},
      {"BayerGR10pmsb", 0, bayer_gr10, msb_stream, 10},
      {"BayerRG10pmsb", 0, bayer_rg10, msb_stream, 10},
      {"BayerGB10pmsb", 0, bayer_gb10, msb_stream, 10},
      {"BayerBG10pmsb", 0, bayer_bg10, msb_stream, 10},
      {"Mono12pmsb", 0, mono12, msb_stream, 12},
      {"BayerGR12pmsb", 0, bayer_gr12, msb_stream, 12},
      {"BayerRG12pmsb", 0, bayer_rg12, msb_stream, 12},
      {"BayerGB12pmsb", 0, bayer_gb12, msb_stream, 12},
      {"BayerBG12pmsb", 0, bayer_bg12, msb_stream, 12},
      {"Mono14pmsb", 0, mono14, msb_stream, 14},
      {"BayerGR14pmsb", 0, bayer_gr16, msb_stream, 14},
      {"BayerRG14pmsb", 0, bayer_rg16, msb_stream, 14},
      {"BayerGB14pmsb", 0, bayer_gb16, msb_stream, 14},
      {"BayerBG14pmsb", 0, bayer_bg16, msb_stream, 14},
  });
}();

}  // namespace

const WireFormat* find_wire_format(std::string_view name, std::uint64_t number) {
  for (const WireFormat& format : wire_format_table) {
    if (lower_case(format.name) == lower_case(name)) return &format;
  }
  for (const WireFormat& format : wire_format_table) {
    if (number != 0 && format.number == number) return &format;
  }
  return nullptr;
}

}  // namespace ringside::profile
