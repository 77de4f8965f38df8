#pragma once

#include <array>
#include <optional>

#include "ringside/types.hpp"

namespace ringside::ring {

/// What the `adaptive` wait has learnt: when the next block is due, and how long before that it
/// must ask to be woken to be spinning when the block comes. It reads no clock.
class Rhythm {
 public:
  /// Sleep until `spin_from`, spin until `spin_until`, then sleep until woken.
  struct Plan {
    Clock::time_point spin_from;
    Clock::time_point spin_until;
    /// The first sleep may be on a timer alone, which spares the producer a system call.
    bool undisturbed = false;
  };

  /// Tells of the last block taken. Blocks in between may be left out.
  void observe(std::uint64_t sequence, Clock::time_point published) noexcept;
  /// For the block after the last observed. Nothing if there is no telling when it will come.
  [[nodiscard]] std::optional<Plan> plan() const noexcept;
  /// Tells how late the first sleep of a plan ended, and whether that was before its block came.
  void learn(Duration overslept, bool in_time) noexcept;

  [[nodiscard]] Duration lead() const noexcept { return lead_; }

 private:
  struct Beat {
    std::uint64_t sequence = 0;
    Clock::time_point time{};
  };
  static constexpr std::size_t remembered = 16;

  void estimate_period() noexcept;

  std::array<Duration, remembered> intervals_{};
  std::array<Beat, 4> beats_{};
  std::size_t observed_ = 0;
  Duration period_{};
  bool regular_ = false;
  Duration lead_ = std::chrono::microseconds(40);
  Duration usual_spin_{};
  std::size_t last_out_of_turn_ = 0;  ///< In the count of `observed_`; 0 if none ever was.
};

}  // namespace ringside::ring
