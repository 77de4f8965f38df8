#include "core/files/read/image_header.hpp"

#include <array>
#include <cstdlib>

#include "core/base/text.hpp"
#include "core/files/read/header_text.hpp"

namespace ringside::files {
namespace {

std::optional<ImageHeader> png_header(const Fields& start) {
  if (start.size() < 26) return std::nullopt;
  return ImageHeader{.width = start.number(16, 4, true),
                     .height = start.number(20, 4, true),
                     .mode = start.number(24, 2, true),
                     .gray_with_alpha = start.get<std::uint8_t>(25) == 4};
}

std::optional<ImageHeader> jpeg_header(const Fields& start) {
  for (std::size_t at = 2; at + 10 <= start.size();) {
    const unsigned marker = start.get<std::uint8_t>(at + 1);
    if (start.get<std::uint8_t>(at) != 0xFF || marker == 0xFF) {
      ++at;
    } else if (marker >= 0xC0 && marker <= 0xCF && marker != 0xC4 && marker != 0xC8 &&
               marker != 0xCC) {  // Those three are tables; the others start a frame.
      return ImageHeader{.width = start.number(at + 7, 2, true),
                         .height = start.number(at + 5, 2, true),
                         .mode = start.get<std::uint8_t>(at + 9)};
    } else {
      at += 2 + start.number(at + 2, 2, true);
    }
  }
  return std::nullopt;
}

std::optional<ImageHeader> bmp_header(const Fields& start) {
  const bool os2 = start.get<std::uint32_t>(14) == 12;
  if (start.size() < (os2 ? 26 : 34)) return std::nullopt;
  const std::int64_t height = os2 ? start.get<std::uint16_t>(20) : start.get<std::int32_t>(22);
  ImageHeader header{.width = start.number(18, os2 ? 2 : 4, false),
                     .height = static_cast<std::uint64_t>(std::abs(height)),
                     .mode = start.get<std::uint16_t>(os2 ? 24 : 28)};
  if (os2 || start.get<std::uint32_t>(30) == 0) {
    const std::uint64_t row = ((header.width * header.mode) + 31) / 32 * 4;
    header.least_bytes = start.get<std::uint32_t>(10) + (row * header.height);
  }
  return header;
}

std::optional<ImageHeader> pnm_header(const Fields& start) {
  constexpr std::string_view spaces = " \t\r\n";
  const std::string_view text = start.bytes();
  const char variant = text[1];
  const bool bitmap = variant == '1' || variant == '4';
  std::array<std::uint64_t, 3> numbers{0, 0, 1};  // Width, height, largest value.
  std::size_t at = 2;
  for (std::uint64_t& number : std::span(numbers).first(bitmap ? 2 : 3)) {
    at = text.find_first_not_of(spaces, at);
    while (at < text.size() && text[at] == '#') {
      at = text.find_first_not_of(spaces, text.find_first_of("\r\n", at));
    }
    const std::size_t end = text.find_first_not_of("0123456789", at);
    if (end == std::string_view::npos) return std::nullopt;
    number = count_in(text.substr(at, end - at)).value_or(0);
    if (number == 0) return std::nullopt;
    at = end;
  }
  const std::uint64_t bytes =
      (numbers[2] > 255 ? 2U : 1U) * (variant == '3' || variant == '6' ? 3U : 1U);
  ImageHeader header{.width = numbers[0], .height = numbers[1], .mode = bytes};
  if (variant >= '5') header.least_bytes = at + 1 + (header.width * header.height * bytes);
  return header;
}

}  // namespace

std::optional<ImageType> image_type_of(const Fields& start) {
  const std::string_view bytes = start.bytes();
  if (bytes.starts_with("\x89PNG\r\n\x1A\n")) return ImageType::png;
  // The first segment must lead to another, unless it reaches past what was read.
  if (const std::size_t second = 4 + start.number(4, 2, true);
      bytes.starts_with("\xFF\xD8\xFF") && start.get<std::uint8_t>(3) >= 0xC0 &&
      (second >= bytes.size() || bytes[second] == '\xFF')) {
    return ImageType::jpeg;
  }
  if (const auto size = start.get<std::uint32_t>(14);
      bytes.starts_with("BM") && size >= 12 && size <= 124 && size % 4 == 0 &&
      start.get<std::uint16_t>(size == 12 ? 22 : 26) == 1) {
    return ImageType::bmp;
  }
  if (bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6' &&
      trimmed(bytes.substr(2, 1)).empty() && pnm_header(start)) {
    return ImageType::pnm;
  }
  if (bytes.starts_with("RIFF") && start.text(8, 4) == "WEBP") return ImageType::webp;
  if (start.text(4, 8) == "jP  \r\n\x87\n") return ImageType::jpeg2000;
  return std::nullopt;
}

std::optional<ImageHeader> image_header_of(const Fields& start) {
  const std::optional<ImageType> type = image_type_of(start);
  if (!type) return std::nullopt;
  switch (*type) {
    case ImageType::png:
      return png_header(start);
    case ImageType::jpeg:
      return jpeg_header(start);
    case ImageType::bmp:
      return bmp_header(start);
    case ImageType::pnm:
      return pnm_header(start);
    case ImageType::webp:  // Its sides have 14 bits, so no claim is over the limits.
      return ImageHeader{.least_bytes = start.get<std::uint32_t>(4) + std::uint64_t{8}};
    case ImageType::jpeg2000:
      if (const std::size_t box = start.bytes().find("ihdr"); box != std::string_view::npos) {
        return ImageHeader{.width = start.number(box + 8, 4, true),
                           .height = start.number(box + 4, 4, true),
                           .mode = start.number(box + 12, 3, true)};
      }
  }
  return std::nullopt;
}

bool closes_image(ImageType type, std::string_view end) {
  if (type == ImageType::png) return end.find("IEND") != std::string_view::npos;
  if (type == ImageType::jpeg || type == ImageType::jpeg2000) return end.ends_with("\xFF\xD9");
  return true;
}

}  // namespace ringside::files
