#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "ringside/types.hpp"

namespace ringside::ring {

/// Log-linear counts of latencies: exact below 64 ns, then 32 buckets to an octave (3%) up to 18
/// minutes. The bucket rule is part of the shared layout.
struct Histogram {
  static constexpr unsigned octave_bits = 5;
  static constexpr unsigned range_bits = 40;
  static constexpr std::size_t buckets = (range_bits - octave_bits + 1) << octave_bits;

  std::array<std::uint64_t, buckets> counts{};
  Duration max{};

  [[nodiscard]] static constexpr std::size_t bucket_of(std::uint64_t nanoseconds) noexcept {
    const std::uint64_t value = std::min(nanoseconds, (std::uint64_t{1} << range_bits) - 1);
    const auto width = static_cast<unsigned>(std::bit_width(value | (1U << octave_bits)));
    const unsigned shift = width - octave_bits - 1;
    return (std::size_t{shift} << octave_bits) + (value >> shift);
  }
  /// The longest latency that a bucket holds.
  [[nodiscard]] static Duration upper_edge(std::size_t bucket) noexcept;

  void add(Duration latency) noexcept;
  Histogram& operator+=(const Histogram& more) noexcept;
  [[nodiscard]] std::uint64_t total() const noexcept;
  /// The latency that `share` (0 to 1) of all did not exceed, rounded up to a bucket's edge.
  [[nodiscard]] Duration quantile(double share) const noexcept;
  /// What was added after `earlier` was copied. Its `max` is good to a bucket.
  [[nodiscard]] Histogram since(const Histogram& earlier) const noexcept;
};

}  // namespace ringside::ring
