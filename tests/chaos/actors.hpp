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
  bool never_lapped = false;  ///< The producer waits for it, however long.
};

/// The name of the one group. Consumers are named by numbers.
inline const std::string workers = "workers";

/// The source tags each block with its own count of blocks published, the frame's id, a coin and
/// the size.
enum Tag : std::uint8_t { published_tag, id_tag, coin_tag, size_tag };

/// Throws, naming `rule`, unless it holds.
void require(bool holds, const char* rule);

/// Publishes the pattern until it is asked to stop.
int run_source(const std::string& ring, const RunPlan& plan, Survivor<SourceTally>& tally,
               RunTally& shared);
/// Compares every frame with the pattern, and its ledger with its own count, until the run ends.
int run_sink(const std::string& ring, const SinkPlan& plan, Survivor<SinkTally>& tally,
             RunTally& shared);

}  // namespace ringside::chaos
