#pragma once

#include "core/bench/experiment.hpp"

namespace ringside::bench {

/// What the ring costs, beside the bare ring.
[[nodiscard]] std::vector<Experiment> ring_experiments();

/// The experiments of the papers that Ringside grew from. `frame_rate_hz` replaces the camera's
/// rate; 0 is as fast as the consumers allow.
[[nodiscard]] std::vector<Experiment> paper_experiments(std::optional<double> frame_rate_hz);

/// One thread taking and giving back 100 bytes, from the ring and from the C library.
[[nodiscard]] Experiment allocation_experiment();

}  // namespace ringside::bench
