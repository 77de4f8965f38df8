#pragma once

#include <cstdint>

#include "ringside/types.hpp"

// Times from a file can be anything, so their arithmetic wraps instead of overflowing.
namespace ringside::recording {

[[nodiscard]] constexpr Duration wrapped_sum(Duration a, Duration b) noexcept {
  return Duration(static_cast<std::uint64_t>(a.count()) + static_cast<std::uint64_t>(b.count()));
}

[[nodiscard]] constexpr Duration wrapped_difference(Duration a, Duration b) noexcept {
  return Duration(static_cast<std::uint64_t>(a.count()) - static_cast<std::uint64_t>(b.count()));
}

}  // namespace ringside::recording
