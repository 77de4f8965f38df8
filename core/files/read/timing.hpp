#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "core/files/read/clip.hpp"

namespace ringside::files {

/// `rate_hz` if footage could have it, or else 0.
[[nodiscard]] double plausible_rate(double rate_hz) noexcept;
/// The mean rate of frames with these first and last times, or 0.
[[nodiscard]] double mean_rate(std::uint64_t frames, Duration first, Duration last) noexcept;
/// Nothing for a number that no timestamp could be.
[[nodiscard]] std::optional<Duration> timestamp_from(double seconds) noexcept;
/// The seconds in a unit of time as files spell it: "ms", "µs", "sec". Nothing if it is not one.
[[nodiscard]] std::optional<double> seconds_in(std::string_view unit);

using TimeOfFrame = std::function<std::optional<Duration>(std::uint64_t index)>;

/// Checks the rate that a header states, in `info.rate_hz`, against the frames' own times, which
/// are rounded to `tick`. Where they disagree, the times win.
void settle_rate(ClipInfo& info, const TimeOfFrame& time_of, Duration tick = Duration(1));

/// Takes what one of Ringside's own exports says of its times, in the words of
/// `TimeBase::describe`.
void take_time_base(ClipInfo& info, std::string_view time_base);

/// What a maker's header says of the frames, wherever their pixels are.
struct Timing {
  ClipInfo info;  ///< Of this only the count, the rate, the trigger and the details are set.
  TimeOfFrame time_of;
  double first_number = 0;  ///< The first frame's, counted from the trigger.
};

}  // namespace ringside::files
