#pragma once

#include <ctime>

#include "ringside/types.hpp"

namespace ringside::os {

[[nodiscard]] inline timespec to_timespec(Clock::time_point time) noexcept {
  const std::int64_t nanoseconds = Duration(time.time_since_epoch()).count();
  return {.tv_sec = nanoseconds / 1'000'000'000, .tv_nsec = nanoseconds % 1'000'000'000};
}

}  // namespace ringside::os
