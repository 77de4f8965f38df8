#pragma once

#include <functional>
#include <optional>

#include "core/consumers/alarm_limiter.hpp"
#include "core/ring/histogram.hpp"
#include "core/ring/reporter.hpp"
#include "ringside/frame.hpp"

namespace ringside::consumers {

struct SyncOptions {
  /// From a frame's commit to the end of its check. The default is one frame period, or `forever`
  /// for an unpaced stream.
  std::optional<Duration> deadline{};
  /// Called on the checking thread. Kinds: corrupt, order, missed, dropped, late, demoted, end.
  std::function<void(const ring::Event& alarm)> on_alarm{};
};

struct SyncReport {
  Ledger ledger;
  Drops dropped;
  std::uint64_t corrupt = 0;
  std::uint64_t disordered = 0;  ///< Frames whose id is not what the stream so far calls for.
  std::uint64_t late = 0;
  ring::Histogram latency;
  End end = End::running;

  /// Nothing lost or wrong; late and skipped frames are no failure.
  [[nodiscard]] bool flawless() const noexcept;
};

/// Checks every frame's order, checksum and deadline.
class Sync {
 public:
  Sync(FrameConsumer& frames, SyncOptions options);

  /// Until the run ends or the consumer is interrupted.
  [[nodiscard]] SyncReport run();

 private:
  void check(Frame& frame);
  void check_order(std::uint64_t sequence, std::uint64_t id);
  void report_gap(const Gap& gap, std::uint64_t sequence);
  void keep_house(Clock::time_point now);
  /// `words` is called only if the alarm is to be told, so that a storm of faults stays cheap.
  template <class Words>
  void raise(std::string_view kind, std::uint64_t sequence, std::optional<std::uint64_t> frame_id,
             Words words);
  void tell(const ring::Event& alarm);

  FrameConsumer& frames_;
  SyncOptions options_;
  Duration deadline_;
  ring::Reporter reporter_;
  AlarmLimiter limiter_;
  SyncReport report_;
  /// Id minus sequence minus drops: the same for every frame of a stream that is in order.
  std::optional<std::uint64_t> id_offset_;
  std::uint64_t drops_so_far_ = 0;
  bool told_of_demotion_ = false;
  Clock::time_point next_housekeeping_{};
};

}  // namespace ringside::consumers
