#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ringside/types.hpp"

// Times of day, as durations since the epoch.
namespace ringside::recording {

/// "2026-03-14T09:26:53.589793Z", cut to 1 to 9 decimals.
[[nodiscard]] std::string format_utc(Duration since_epoch, std::size_t decimals = 6);

/// Reads ISO 8601 (local time if it names no zone), or seconds or nanoseconds since the epoch.
[[nodiscard]] std::optional<Duration> parse_utc(std::string_view text);

}  // namespace ringside::recording
