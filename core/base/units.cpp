#include "core/base/units.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"

namespace ringside {
namespace {

struct Unit {
  std::string_view name;
  long double factor;
};

constexpr std::array<Unit, 9> time_units{{{"ns", 1},
                                          {"us", 1e3},
                                          {"\u03BCs", 1e3},
                                          {"\u00B5s", 1e3},
                                          {"ms", 1e6},
                                          {"s", 1e9},
                                          {"min", 60e9},
                                          {"h", 3600e9},
                                          {"d", 86400e9}}};
constexpr std::array<Unit, 10> size_units{{{"", 1},
                                           {"kB", 1e3},
                                           {"MB", 1e6},
                                           {"GB", 1e9},
                                           {"TB", 1e12},
                                           {"B", 1},
                                           {"KiB", 0x1p10},
                                           {"MiB", 0x1p20},
                                           {"GiB", 0x1p30},
                                           {"TiB", 0x1p40}}};

// long double holds every 64-bit whole number exactly.
struct Quantity {
  long double number = 0;
  std::string unit;
};

std::optional<Quantity> split_quantity(std::string_view text) {
  std::string compact(trimmed(text));
  std::erase(compact, '_');
  const char* first = compact.data() + (compact.starts_with('+') ? 1 : 0);
  const char* last = compact.data() + compact.size();
  Quantity quantity;
  auto [rest, error] = std::from_chars(first, last, quantity.number);
  if (error != std::errc{} || !std::isfinite(quantity.number)) return {};
  while (rest != last && *rest == ' ') ++rest;
  quantity.unit.assign(rest, last);
  return quantity;
}

std::optional<long double> in_base_units(const Quantity& quantity, std::span<const Unit> units) {
  for (const Unit& unit : units) {
    if (lower_case(unit.name) == lower_case(quantity.unit)) {
      return std::round(quantity.number * unit.factor);
    }
  }
  return {};
}

/// In the largest of `units` that the value reaches; the first is counted in whole numbers.
std::string three_digits(long double value, std::span<const Unit> units) {
  std::size_t index = 0;
  while (index + 1 < units.size() && std::abs(value) >= units[index + 1].factor * 0.9995L) ++index;
  const auto scaled = static_cast<double>(value / units[index].factor);
  const int decimals =
      index == 0 ? 0 : int{std::abs(scaled) < 99.95} + int{std::abs(scaled) < 9.995};
  return fmt::format("{:.{}f} {}", scaled, decimals, units[index].name);
}

}  // namespace

Duration parse_duration(std::string_view text) {
  const auto quantity = split_quantity(text);
  if (quantity && quantity->number == 0 && quantity->unit.empty()) return {};
  const auto nanoseconds = quantity ? in_base_units(*quantity, time_units) : std::nullopt;
  if (!nanoseconds) {
    throw bad_input("{} is not a duration: give a number and a unit, as in 669us, 20ms, 2s or 5min",
                    in_quotes(text));
  }
  if (std::abs(*nanoseconds) >= 0x1p62L) {
    throw bad_input("{} is too long: give less than 100 years", in_quotes(text));
  }
  return Duration(static_cast<std::int64_t>(*nanoseconds));
}

Duration parse_time_span(std::string_view text) {
  const Duration span = parse_duration(text);
  if (span < Duration{}) throw bad_input("{} is negative: give 0 or more", in_quotes(text));
  return span;
}

std::uint64_t parse_size(std::string_view text) {
  const auto quantity = split_quantity(text);
  const auto bytes = quantity ? in_base_units(*quantity, size_units) : std::nullopt;
  if (!bytes || *bytes < 0 || *bytes >= 0x1p63L) {
    throw bad_input("{} is not a size: give a number and a unit, as in 4096B, 500MB or 4GiB",
                    in_quotes(text));
  }
  return static_cast<std::uint64_t>(*bytes);
}

std::uint64_t parse_count(std::string_view text) {
  const auto quantity = split_quantity(text);
  if (!quantity || !quantity->unit.empty() || quantity->number < 0 || quantity->number >= 0x1p64L ||
      quantity->number != std::floor(quantity->number)) {
    throw bad_input("{} is not a count: give a whole number, as in 8192", in_quotes(text));
  }
  return static_cast<std::uint64_t>(quantity->number);
}

std::uint64_t parse_count_within(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::uint64_t count = parse_count(text);
  if (count < least) throw bad_input("{} is too small: give {} or more", count, least);
  if (count > most) throw bad_input("{} is too large: give {} or less", count, most);
  return count;
}

double parse_number(std::string_view text) {
  const auto quantity = split_quantity(text);
  if (!quantity || !quantity->unit.empty() || std::abs(quantity->number) > 1e300L) {
    throw bad_input("{} is not a number: write it with a decimal point and no unit, as in 29.97",
                    in_quotes(text));
  }
  return static_cast<double>(quantity->number);
}

std::pair<std::string, std::string> key_and_value(std::string_view text) {
  const std::size_t sign = text.find('=');
  if (sign == 0 || sign == std::string::npos) {
    throw bad_input("{} has no key and value: write KEY=VALUE", in_quotes(text));
  }
  return {std::string(text.substr(0, sign)), std::string(text.substr(sign + 1))};
}

std::string format_duration(Duration duration) {
  constexpr std::array shown{time_units[0], time_units[3], time_units[4],
                             time_units[5], time_units[6], time_units[7]};
  return three_digits(static_cast<long double>(duration.count()), shown);
}

std::string format_size(std::uint64_t bytes) {
  return three_digits(static_cast<long double>(bytes), std::span(size_units).last(5));
}

std::string format_count(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

Duration from_seconds(double seconds) noexcept {
  constexpr double longest = 9e9;
  if (std::isnan(seconds) || seconds >= longest) return forever;
  return Duration(std::llround(std::max(seconds, -longest) * 1e9));
}

}  // namespace ringside
