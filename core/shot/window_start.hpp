#pragma once

#include <optional>

#include "core/ring/observe/history.hpp"

namespace ringside::shot {

/// Where in the stream a recording begins to read.
struct Start {
  std::uint64_t sequence = 0;
  Drops dropped{};  ///< The source's totals that come before it.
  /// The time of the block before it, which proves that nothing earlier belongs to the window.
  std::optional<Clock::time_point> proof{};
  /// For want of that: this block's time. Any before it may have been the window's, and are gone.
  std::optional<Clock::time_point> oldest{};
  /// The ring still had those when the trigger came, but the archiver had another shot in hand.
  bool kept_waiting = false;
};

/// For a window that begins at `from`, on the frames' clock, which is `lead` ahead of this host's.
[[nodiscard]] Start start_of_window(const ring::History& history, Clock::time_point from,
                                    Duration lead);

/// A block's host time, or that of its commit if it is no frame. Nothing if it is gone.
[[nodiscard]] std::optional<Clock::time_point> time_of_block(const ring::History& history,
                                                             std::uint64_t sequence);

/// The time between frames: the ring's own figure, or else the average of what it holds.
[[nodiscard]] Duration period_of(const ring::RunInfo& run, const ring::History* history);

[[nodiscard]] inline Clock::time_point earlier_by(Clock::time_point time, Duration span) noexcept {
  return span > Duration{} && time < Clock::time_point::min() + span ? Clock::time_point::min()
                                                                     : time - span;
}

}  // namespace ringside::shot
