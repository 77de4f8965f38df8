#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "ringside/types.hpp"

// Quantities as people type and read them. The parsers throw an `Error` of kind `bad_input`.
namespace ringside {

/// "669us", "1.5 s", "2min", "-3ms"; only zero needs no unit.
[[nodiscard]] Duration parse_duration(std::string_view text);
/// The same, but not negative.
[[nodiscard]] Duration parse_time_span(std::string_view text);
/// "4GiB", "1.5 MB", "4096".
[[nodiscard]] std::uint64_t parse_size(std::string_view text);
/// A whole number that is not negative: "8192", "1_000_000", "1e6".
[[nodiscard]] std::uint64_t parse_count(std::string_view text);
[[nodiscard]] std::uint64_t parse_count_within(std::string_view text, std::uint64_t least,
                                               std::uint64_t most);
/// A finite number.
[[nodiscard]] double parse_number(std::string_view text);
/// "KEY=VALUE".
[[nodiscard]] std::pair<std::string, std::string> key_and_value(std::string_view text);

/// Three significant digits: "669 µs", "1.20 s".
[[nodiscard]] std::string format_duration(Duration duration);
/// Three significant digits: "23.5 GiB".
[[nodiscard]] std::string format_size(std::uint64_t bytes);
/// "40,890".
[[nodiscard]] std::string format_count(std::uint64_t count);
/// "1 frame", "2,048 frames".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

[[nodiscard]] constexpr double to_seconds(Duration duration) noexcept {
  return std::chrono::duration<double>(duration).count();
}
/// Saturates at `forever`.
[[nodiscard]] Duration from_seconds(double seconds) noexcept;

}  // namespace ringside
