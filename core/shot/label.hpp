#pragma once

#include "core/ring/observe/observer.hpp"
#include "ringside/trigger.hpp"

namespace ringside::shot {

/// What a trigger says of its shot.
struct Label : ShotLabel {
  /// Set once the shot has its folder, and all its cameras are being told.
  std::uint64_t take = 0;

  [[nodiscard]] static Label of(const ring::Trigger& trigger);
  /// Empty if it says nothing. Throws if it is too long for a trigger.
  [[nodiscard]] std::string text() const;
};

/// Posts a trigger. `time` is on this host's clock. Throws if the run has ended.
TriggerStamp fire(const ring::Observer& ring, std::string_view source,
                  std::optional<Clock::time_point> time, const Label& label);

}  // namespace ringside::shot
