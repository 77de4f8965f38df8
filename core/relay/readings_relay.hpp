#pragma once

#include "core/relay/readings_repeater.hpp"

namespace ringside::relay {

/// Feeds a `ReadingsRepeater` from a ring on this host.
class ReadingsRelay {
 public:
  ReadingsRelay(const ring::Observer& upstream, const Producer& downstream, std::string prefix,
                Hearer on_alarm);

  [[nodiscard]] std::uint64_t run_id() const noexcept { return run_id_; }
  void published(std::uint64_t upstream, const FrameStamp& stamp);
  /// Looks for new measurers and dead ones too. True if no more is to come for the blocks so far.
  bool look();
  /// Call once its run has been left. True when it is no use waiting any longer.
  [[nodiscard]] bool is_done();

 private:
  bool copy();

  std::uint64_t run_id_;
  status::ReadingTables tables_;
  ReadingsRepeater repeater_;
  std::optional<Clock::time_point> patience_ends_;
};

}  // namespace ringside::relay
