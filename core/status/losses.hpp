#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/ring/snapshot.hpp"

namespace ringside::status {

/// The frames that a run has lost on their way to sync, up to one moment.
struct Losses {
  Clock::time_point time{};
  std::uint64_t dropped = 0;  ///< By the source.
  /// Missed by the syncs that live, or corrupt or out of order there.
  std::uint64_t unchecked = 0;
  std::uint64_t syncs = 0;  ///< Changes when they do, as their counts then start again.

  [[nodiscard]] static Losses of(const ring::Snapshot& ring);
  [[nodiscard]] Losses since(const Losses& earlier) const noexcept;
  [[nodiscard]] nlohmann::json json() const;
  [[nodiscard]] static Losses from(const nlohmann::json& record);
};

}  // namespace ringside::status
