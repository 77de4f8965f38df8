#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/status/reading_set.hpp"

namespace ringside::readings {

/// Follows limits from frame to frame. Bit `n` of a mask stands for limit `n`.
class LimitWatch {
 public:
  /// A limit with the key of an earlier one keeps its count and its trip, with its bound.
  void set_limits(std::vector<status::Limit> limits);

  /// Takes each limit's reading, and returns those that trip now. A reading that is missing
  /// changes nothing, so a lost frame neither restarts a count nor clears a trip.
  std::uint64_t see(std::span<const double> readings) noexcept;
  /// Clears those latches, but for any whose last reading was still beyond its limit.
  void reset(std::uint64_t mask) noexcept;
  /// For each limit, the bound at which its latch has tripped, if it has.
  void set_latched(std::span<const std::optional<double>> bounds) noexcept;

  [[nodiscard]] const std::vector<status::Limit>& limits() const noexcept { return limits_; }
  [[nodiscard]] std::uint64_t tripped() const noexcept { return tripped_; }
  [[nodiscard]] std::uint64_t latched() const noexcept { return tripped_ & latching_; }
  [[nodiscard]] static constexpr std::uint64_t bit(std::size_t limit) noexcept {
    return std::uint64_t{1} << limit;
  }

 private:
  void latch_at(std::size_t index, std::optional<double> bound) noexcept;

  std::vector<status::Limit> limits_;
  std::vector<std::uint64_t> in_a_row_;
  std::uint64_t latching_ = 0;
  std::uint64_t tripped_ = 0;
};

/// What tells each limit from the others while its value is tuned: "divertor.max above 1".
[[nodiscard]] std::vector<std::string> keys_of(std::span<const status::Limit> limits);

}  // namespace ringside::readings
