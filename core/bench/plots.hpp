#pragma once

#include <span>

#include "core/bench/experiment.hpp"

// `<svg>` elements for the report's page, which gives them their colours.
namespace ringside::bench {

/// A row for each case: a dot at its median, on a line across its runs. Empty if none is above
/// zero.
[[nodiscard]] std::string range_plot(std::span<const CaseResult> cases, Metric metric);

/// A row for each case that has one: its histogram of latencies. Empty if none has.
[[nodiscard]] std::string histogram_plot(std::span<const CaseResult> cases);

}  // namespace ringside::bench
