#pragma once

#include <list>

#include "core/relay/alignment.hpp"
#include "core/relay/input_watch.hpp"
#include "core/relay/readings_relay.hpp"
#include "core/relay/relay_output.hpp"
#include "core/status/source_status.hpp"

namespace ringside::relay {

/// What a `Relay` does: one run of the ring that it fills.
class RelayRun {
 public:
  /// The session must outlive it.
  RelayRun(RelayOptions options, RelaySession& session);

  [[nodiscard]] const StreamInfo& stream() const noexcept { return output_.stream(); }
  RelayReport run();

 private:
  /// False once the relay has been asked to stop.
  bool goes_on();
  Status fetch(RelayInput& input, Duration timeout);
  /// False when every ring has ended.
  bool merge_next();
  /// False when the first ring has ended.
  bool align_next();
  /// True if the head of `other` now belongs with the head of `first`.
  bool find_partner(const RelayInput& first, RelayInput& other);
  /// Without room the heads stay held, and the next turn tries again.
  void publish(std::span<RelayInput> parts, Origin origin);

  /// For the run that the input is reading.
  ReadingsRelay& readings_of(const RelayInput& input);
  void pass_on_readings();
  void pass_on_losses(RelayInput& input);
  void drop(const Losses& losses, const RelayInput& where);
  void keep_house(bool at_end = false);
  void state_progress(std::optional<Clock::time_point> ended = {});
  void show(status::SourceState state);
  RelayReport conclude();

  RelayOptions options_;
  RelaySession& session_;
  std::vector<RelayInput> inputs_;
  Alignment alignment_;
  RelayOutput output_;
  ring::Reporter reporter_;
  status::Alarms alarms_;
  InputWatch watch_;
  std::list<ReadingsRelay> readings_;
  std::vector<std::uint64_t> heads_;  ///< The sequences of the parts that are being published.
  RelayReport report_;
  status::SourceStatus status_{.role = status::Role::relay};
  Clock::time_point next_housekeeping_{};
  Clock::time_point next_showing_{};
  Clock::time_point watermark_{};
  Clock::time_point last_frame_time_{};
};

}  // namespace ringside::relay
