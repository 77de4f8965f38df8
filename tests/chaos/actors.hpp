#pragma once

#include <string>

#include "ringside/frame.hpp"
#include "tests/chaos/own_tally.hpp"

// The bodies of the processes that the supervisor kills. Each throws if it sees anything wrong.
namespace ringside::chaos {

struct RunPlan {
  ImageLayout image;
  ProducerOptions ring;
  Duration pause{};  ///< Between bursts of frames.
  std::uint64_t seed = 0;
};

struct SinkPlan {
  ImageLayout image;
  ConsumerOptions options;
  std::size_t batch = 1;
};

/// Throws, naming `rule`, unless it holds.
void require(bool holds, const char* rule);

/// Publishes the pattern until it is asked to stop.
int run_source(const std::string& ring, const RunPlan& plan, Survivor<SourceTally>& tally);
/// Compares every frame with the pattern, and its ledger with its own count, until the run ends.
int run_sink(const std::string& ring, const SinkPlan& plan, Survivor<SinkTally>& tally,
             GroupTally& group);

}  // namespace ringside::chaos
