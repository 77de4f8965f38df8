#include "core/recording/utc.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <ctime>

namespace ringside::recording {
namespace {

constexpr std::int64_t last_second = 9'000'000'000;  // 64 bits of nanoseconds end soon after.

/// Takes a leading ".25" off `text`.
Duration take_fraction(std::string_view& text) {
  Duration fraction{};
  if (!text.starts_with('.') && !text.starts_with(',')) return fraction;
  text.remove_prefix(1);
  for (Duration unit = std::chrono::milliseconds(100);
       !text.empty() && text.front() >= '0' && text.front() <= '9'; unit /= 10) {
    fraction += (text.front() - '0') * unit;
    text.remove_prefix(1);
  }
  return fraction;
}

std::optional<Duration> parse_epoch(std::string_view text) {
  std::int64_t whole = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error != std::errc{} || whole < 0) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(stop - text.data()));
  if (whole > last_second) return text.empty() ? std::optional(Duration(whole)) : std::nullopt;
  const Duration fraction = take_fraction(text);
  if (!text.empty()) return std::nullopt;
  return std::chrono::seconds(whole) + fraction;
}

std::optional<Duration> parse_iso(std::string text) {
  std::ranges::replace(text, ' ', 'T');
  std::tm parts{};
  const char* const stop = ::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (stop == nullptr) return std::nullopt;
  std::string_view rest = stop;
  const Duration fraction = take_fraction(rest);

  std::int64_t seconds = 0;
  if (rest.empty()) {
    parts.tm_isdst = -1;
    seconds = std::mktime(&parts);
  } else {
    const std::string zone_text(rest);
    std::tm zone{};
    const char* const end = ::strptime(zone_text.c_str(), "%z", &zone);
    if (end == nullptr || *end != '\0') return std::nullopt;
    seconds = ::timegm(&parts) - zone.tm_gmtoff;
  }
  if (seconds < 0 || seconds > last_second) return std::nullopt;
  return std::chrono::seconds(seconds) + fraction;
}

}  // namespace

std::string format_utc(Duration since_epoch, std::size_t decimals) {
  constexpr std::int64_t billion = 1'000'000'000;
  const auto seconds = std::chrono::floor<std::chrono::seconds>(since_epoch);
  const auto days = std::chrono::floor<std::chrono::days>(seconds);
  const std::chrono::year_month_day date{std::chrono::sys_days(days)};
  const std::chrono::hh_mm_ss time(seconds - days);
  std::string text =
      fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:09}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                  time.hours().count(), time.minutes().count(), time.seconds().count(),
                  ((since_epoch.count() % billion) + billion) % billion);
  text.resize(text.size() - 9 + decimals);
  return text + 'Z';
}

std::optional<Duration> parse_utc(std::string_view text) {
  if (const auto time = parse_epoch(text)) return time;
  return parse_iso(std::string(text));
}

}  // namespace ringside::recording
