#pragma once

#include <optional>

#include "ringside/types.hpp"

namespace ringside::grabber {

/// How fast a camera's clock runs against the host's. Delays only ever make a frame later, so it
/// compares the least delayed frame of the first second with that of the latest second.
class ClockDrift {
 public:
  void add(Duration camera, Clock::time_point host) noexcept;
  /// The camera's clock has been set. The last result stands until there is a new one.
  void restart() noexcept {
    first_.reset();
    best_.reset();
  }

  /// Parts per million, positive if the camera is fast; nothing for the first two seconds or so.
  [[nodiscard]] std::optional<double> ppm() const noexcept { return ppm_; }

 private:
  struct Reading {
    Duration camera;
    Clock::time_point host;
  };

  std::optional<Reading> first_;
  std::optional<Reading> best_;
  Clock::time_point window_end_{};
  std::optional<double> ppm_;
};

}  // namespace ringside::grabber
