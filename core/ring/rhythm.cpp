#include "core/ring/rhythm.hpp"

#include <algorithm>

namespace ringside::ring {
namespace {

using std::chrono::microseconds;

/// Below this, a sleep costs more than it saves, and each wake would cost the producer a period.
constexpr Duration shortest_sleep = microseconds(30);
constexpr Duration longest_lead = microseconds(500);
constexpr Duration longest_period = std::chrono::seconds(10);

}  // namespace

void Rhythm::observe(std::uint64_t sequence, Clock::time_point published) noexcept {
  if (observed_ != 0) {
    const Beat& last = beats_[(observed_ - 1) % beats_.size()];
    if (sequence <= last.sequence) return;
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
  return Plan{due - lead_, due + std::min(lead_, period_ / 4)};
}

void Rhythm::learn(bool in_time) noexcept {
  // Steps of 1 down to 7 up settle where 7 sleeps in 8 end in time, whatever the timer's lateness
  // and the source's jitter. Catching the last few would take most of the core.
  const Duration step = lead_ / 256;
  const Duration most = std::clamp(period_ * 3 / 4, shortest_sleep, longest_lead);
  lead_ = std::clamp<Duration>(in_time ? lead_ - step : lead_ + (7 * step), microseconds(2), most);
}

}  // namespace ringside::ring
