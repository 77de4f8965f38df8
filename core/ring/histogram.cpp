#include "core/ring/histogram.hpp"

#include <cmath>
#include <numeric>

namespace ringside::ring {

Duration Histogram::upper_edge(std::size_t bucket) noexcept {
  const std::size_t shift = std::max<std::size_t>(bucket >> octave_bits, 1) - 1;
  return Duration(((bucket - (shift << octave_bits) + 1) << shift) - 1);
}

void Histogram::add(Duration latency) noexcept {
  ++counts[bucket_of(static_cast<std::uint64_t>(std::max(latency, Duration{}).count()))];
  max = std::max(max, latency);
}

Histogram& Histogram::operator+=(const Histogram& more) noexcept {
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) counts[bucket] += more.counts[bucket];
  max = std::max(max, more.max);
  return *this;
}

std::uint64_t Histogram::total() const noexcept {
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

Duration Histogram::quantile(double share) const noexcept {
  const double rank = std::max(1.0, std::ceil(share * static_cast<double>(total())));
  std::uint64_t below = 0;
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    below += counts[bucket];
    if (static_cast<double>(below) >= rank) return std::min(upper_edge(bucket), max);
  }
  return max;
}

Histogram Histogram::since(const Histogram& earlier) const noexcept {
  Histogram added;
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    if (counts[bucket] <= earlier.counts[bucket]) continue;
    added.counts[bucket] = counts[bucket] - earlier.counts[bucket];
    added.max = std::min(upper_edge(bucket), max);
  }
  return added;
}

}  // namespace ringside::ring
