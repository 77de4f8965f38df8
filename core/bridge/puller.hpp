#pragma once

#include <stop_token>

#include "core/bridge/link.hpp"
#include "core/bridge/mirror.hpp"
#include "core/bridge/notices.hpp"

namespace ringside::bridge {

struct PullOptions {
  Remote remote{};
  MirrorOptions mirror{};
  wire::Selection selection{};
  std::string name = wire::host_name();  ///< In the server's table of consumers.
  std::size_t min_consumers = 0;
  bool follow = false;
  Duration attach_timeout = std::chrono::seconds(30);  ///< For a run, and for `min_consumers`.
  Duration link_timeout = forever;  ///< After so long a silence the run ends `producer_lost`.
};

/// Of all runs together.
struct PullReport {
  std::uint64_t published = 0;
  Drops dropped;
  std::uint64_t bytes = 0;
  Duration span{};  ///< From the first frame to the last.
  std::uint64_t corrupt = 0;
  std::uint64_t refused = 0;  ///< Malformed messages.
  std::uint64_t outages = 0;
  End end = End::stopped;
  bool every_end_clean = true;
};

/// Fills a ring of this host from a server, until the run ends or it is stopped. `report` is right
/// even if it throws.
void pull(const PullOptions& options, const Notices& notices, const std::stop_token& stop,
          PullReport& report);

}  // namespace ringside::bridge
