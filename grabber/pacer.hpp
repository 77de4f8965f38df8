#pragma once

#include <cstdint>

#include "ringside/types.hpp"

namespace ringside::grabber {

/// When frame `index` is due, counted from the first. Never a sum, so errors do not add up.
[[nodiscard]] Duration due_after(std::uint64_t index, double rate_hz) noexcept;

/// Meets deadlines to within a microsecond or so by sleeping until just before them and spinning
/// for the rest. How long before is learnt from how late its sleeps end.
class Pacer {
 public:
  static constexpr Duration widest_margin = std::chrono::microseconds(200);

  /// Waits until `due`, or for about `longest` if that is sooner, and returns the time.
  Clock::time_point approach(Clock::time_point due, Duration longest) noexcept;

  /// Moves the margin towards a lateness that nine sleeps in ten stay within.
  void learn(Duration overslept) noexcept;
  [[nodiscard]] Duration margin() const noexcept { return margin_; }

 private:
  Duration margin_ = std::chrono::microseconds(80);
};

}  // namespace ringside::grabber
