#pragma once

#include <filesystem>

#include "core/bench/experiment.hpp"

namespace ringside::bench {

/// The latencies in files that `--trace` wrote: a case for each consumer's file, and one for the
/// worst of them at each frame that every file has. Throws for a file that is no trace.
[[nodiscard]] Findings analyse_traces(const std::vector<std::filesystem::path>& files);

}  // namespace ringside::bench
