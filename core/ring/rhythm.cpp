#include "core/ring/rhythm.hpp"

#include <algorithm>

namespace ringside::ring {
namespace {

using std::chrono::microseconds;

/// Below this, a sleep costs more than it saves, and each wake would cost the producer a period.
constexpr Duration shortest_sleep = microseconds(30);
constexpr Duration longest_lead = microseconds(500);
constexpr Duration longest_period = std::chrono::seconds(10);
/// The most that a block out of turn, or an interruption, can be kept waiting.
constexpr Duration longest_undisturbed_sleep = std::chrono::milliseconds(1);
/// After a block out of turn, this many must keep to the beat before a timer is trusted again.
constexpr std::size_t beats_to_regain_trust = 256;

}  // namespace

void Rhythm::observe(std::uint64_t sequence, Clock::time_point published) noexcept {
  if (observed_ != 0) {
    const Beat& last = beats_[(observed_ - 1) % beats_.size()];
    if (sequence <= last.sequence) return;
    if (const auto expected = plan(); expected && published < expected->spin_from) {
      last_out_of_turn_ = observed_;
    }
    const auto blocks = static_cast<std::int64_t>(std::min(sequence - last.sequence, 1UL << 32U));
    intervals_[observed_ % remembered] =
        std::clamp<Duration>((published - last.time) / blocks, {}, longest_period);
  }
  beats_[observed_ % beats_.size()] = {.sequence = sequence, .time = published};
  ++observed_;
  if (observed_ >= remembered && observed_ % 4 == 0) estimate_period();
}

void Rhythm::estimate_period() noexcept {
  // The median, so that a producer's pause and the burst after it change nothing.
  auto sorted = intervals_;
  std::ranges::nth_element(sorted, sorted.begin() + (remembered / 2));
  period_ = sorted[remembered / 2];
  const Duration tolerance = std::min(period_ / 8, longest_lead);
  const auto near = std::ranges::count_if(
      intervals_, [&](Duration interval) { return abs(interval - period_) <= tolerance; });
  regular_ = static_cast<std::size_t>(near) > remembered * 5 / 8;
}

std::optional<Rhythm::Plan> Rhythm::plan() const noexcept {
  if (observed_ < remembered) return {};
  const Beat& last = beats_[(observed_ - 1) % beats_.size()];
  if (period_ < shortest_sleep) return Plan{last.time, last.time + (2 * shortest_sleep)};
  if (!regular_) return {};

  // Blocks come late but never early, so the earliest of the recent ones shows the schedule.
  Clock::time_point due = last.time + period_;
  for (const Beat& beat : beats_) {
    const std::uint64_t ahead = last.sequence + 1 - beat.sequence;
    if (ahead <= remembered) {
      due = std::min(due, beat.time + (period_ * static_cast<std::int64_t>(ahead)));
    }
  }
  const bool trusted =
      last_out_of_turn_ == 0 || observed_ - last_out_of_turn_ > beats_to_regain_trust;
  return Plan{.spin_from = due - lead_,
              .spin_until = due + std::min(lead_, period_ / 4),
              .undisturbed = trusted && period_ <= longest_undisturbed_sleep};
}

void Rhythm::learn(Duration overslept, bool in_time) noexcept {
  usual_spin_ += (std::max(lead_ - overslept, Duration{}) - usual_spin_) / 16;
  // One step down for each sleep that ends in time and N up for each that does not settle where N
  // in N + 1 do, whatever the timer's lateness. Catching the last few can take most of the core, so
  // they are tried for only while spinning is cheap.
  int steps_up = usual_spin_ < period_ / 12 ? 63 : 7;
  // Two waiters on one core make each other late, and would outbid each other until it was full.
  if (usual_spin_ > std::max(period_ / 10, shortest_sleep)) steps_up = 0;
  const Duration step = lead_ / 256;
  const Duration most = std::clamp(period_ * 3 / 4, shortest_sleep, longest_lead);
  lead_ = std::clamp<Duration>(in_time ? lead_ - step : lead_ + (steps_up * step), microseconds(2),
                               most);
}

}  // namespace ringside::ring
