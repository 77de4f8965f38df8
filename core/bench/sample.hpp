#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/ring/histogram.hpp"

namespace ringside::bench {

enum class Metric : std::uint8_t {
  messages_per_second,
  bytes_per_second,
  least,
  mean,
  p50,
  p99,
  p999,
  max,
  within_200ns,
  within_1us,
  within_period,
  consumer_cpu,  ///< The busiest consumer's share of one core.
  send_cost,     ///< The producer's time for one claim, fill and commit.
  take_cost,
  give_back_cost,
  system_calls,
  allocations,
  page_faults,
  messages,
  lost,  ///< Missing, out of order or wrong, over all consumers.
};

enum class Unit : std::uint8_t { per_second, bytes_per_second, nanoseconds, share, count, ratio };

struct MetricInfo {
  std::string_view key;  ///< In JSON.
  std::string_view heading;
  Unit unit;
};

[[nodiscard]] MetricInfo describe(Metric metric) noexcept;
[[nodiscard]] std::string format_value(double value, Unit unit);

/// What one run of one case measured.
struct Sample {
  std::map<Metric, double> values;
  ring::Histogram latency;
};

/// Adds the histogram, exact percentiles and shares. `period` may be zero for none.
void add_latencies(Sample& sample, std::vector<Duration> latencies, Duration period);

/// One metric over the runs of a case.
struct Spread {
  double median = 0;
  double least = 0;
  double most = 0;
};

/// `values` is not empty.
[[nodiscard]] Spread spread_of(std::vector<double> values);

}  // namespace ringside::bench
