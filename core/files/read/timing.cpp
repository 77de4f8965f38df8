#include "core/files/read/timing.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/files/read/details.hpp"

namespace ringside::files {
namespace {

/// The median rate between neighbours, at places across the clip. A pause does not change it.
double usual_rate(std::uint64_t frames, const TimeOfFrame& time_of) {
  const std::uint64_t places = std::min<std::uint64_t>(frames - 1, 63);
  std::vector<double> rates;
  for (std::uint64_t place = 0; place < places; ++place) {
    const std::uint64_t index = place * (frames - 1) / places;
    const auto before = time_of(index);
    const auto after = time_of(index + 1);
    rates.push_back(before && after ? mean_rate(2, *before, *after) : 0);
  }
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

}  // namespace

double plausible_rate(double rate_hz) noexcept {
  return rate_hz >= 1e-6 && rate_hz <= 1e9 ? rate_hz : 0;
}

double mean_rate(std::uint64_t frames, Duration first, Duration last) noexcept {
  if (frames < 2 || last <= first) return 0;
  // Unsigned, because the times of a damaged file can lie further apart than 63 bits reach.
  const std::uint64_t span =
      static_cast<std::uint64_t>(last.count()) - static_cast<std::uint64_t>(first.count());
  return plausible_rate(static_cast<double>(frames - 1) * 1e9 / static_cast<double>(span));
}

std::optional<Duration> timestamp_from(double seconds) noexcept {
  if (!std::isfinite(seconds) || std::abs(seconds) > 4.3e9) return std::nullopt;
  return Duration(std::llround(seconds * 1e9));
}

std::optional<double> seconds_in(std::string_view unit) {
  const std::string word = lower_case(trimmed(unit));
  if (word == "s" || word.starts_with("sec")) return 1;
  if (word == "ms" || word == "msec" || word.starts_with("millis")) return 1e-3;
  if (word == "us" || word == "usec" || word == "µs" || word == "μs" ||
      word.starts_with("micros") || word.starts_with("\\u00b5s")) {
    return 1e-6;
  }
  if (word == "ns" || word == "nsec" || word.starts_with("nanos")) return 1e-9;
  if (word.starts_with("min")) return 60;
  if (word == "h" || word == "hr" || word.starts_with("hour")) return 3600;
  return std::nullopt;
}

void take_time_base(ClipInfo& info, std::string_view time_base) {
  const auto says = [&](std::string_view words) {
    return time_base.find(words) != std::string_view::npos;
  };
  info.replay_times = says("clock of the replay");
  if (says(", from trigger") || says(", from the file's trigger")) info.trigger = Duration::zero();
}

void settle_rate(ClipInfo& info, const TimeOfFrame& time_of, Duration tick) {
  if (info.frames < 2 || info.replay_times) return;
  const auto first = time_of(0);
  const auto last = time_of(info.frames - 1);
  const double mean = first && last ? mean_rate(info.frames, *first, *last) : 0;
  if (mean == 0) return;

  const double stated = info.rate_hz;
  const auto steps = static_cast<double>(info.frames - 1);
  const auto spans_the_clip = [&](double rate) {
    return rate > 0 && std::abs((steps / rate) - (steps / mean)) <=
                           std::max(steps / mean / 100, 2 * to_seconds(tick));
  };
  if (spans_the_clip(stated)) return;

  // One step tells the rate only if it is many ticks long.
  const double usual = usual_rate(info.frames, time_of);
  const double rounding = usual * to_seconds(tick);
  const bool header_holds =
      usual > 0 && rounding < 0.2 && std::abs(stated - usual) <= usual * std::max(rounding, 0.01);
  if (!header_holds) {
    info.rate_hz = usual > 0 && rounding < 0.01 && !spans_the_clip(usual) ? usual : mean;
    if (stated > 0) add_detail(info, "header_rate_hz", stated);
  }
  info.follow_times = !spans_the_clip(info.rate_hz);
}

}  // namespace ringside::files
