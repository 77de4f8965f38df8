#include "core/files/read/header_text.hpp"

#include <iconv.h>

#include <charconv>
#include <cmath>

#include "core/base/text.hpp"

namespace ringside::files {

std::string from_utf16(std::string_view bytes, bool big_endian) {
  iconv_t converter = ::iconv_open("UTF-8//IGNORE", big_endian ? "UTF-16BE" : "UTF-16LE");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return {};
  std::string input(bytes);
  std::string text((input.size() * 2) + 1, '\0');
  char* from = input.data();
  char* to = text.data();
  std::size_t unread = input.size();
  std::size_t room = text.size() - 1;
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  text.resize(text.find('\0'));
  return text;
}

std::optional<double> number_in(std::string_view text) noexcept {
  text = trimmed(text);
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.begin(), end, number);
  if (error != std::errc{} || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<std::uint64_t> count_in(std::string_view text) noexcept {
  const std::optional<double> number = number_in(text);
  if (!number || *number < 0 || !is_whole(*number)) return std::nullopt;
  return static_cast<std::uint64_t>(*number);
}

bool is_whole(double number) noexcept {
  return std::abs(number) < 0x1p63 && number == std::floor(number);
}

}  // namespace ringside::files
