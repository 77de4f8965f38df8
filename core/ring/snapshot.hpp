#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/ring/histogram.hpp"
#include "ringside/types.hpp"

// Plain copies of what a ring's shared memory says. All text is valid UTF-8 but otherwise the
// user's own: show it as text.
namespace ringside::ring {

/// Both clocks, read together once a run, so that a later step of the wall clock changes nothing.
struct ClockAnchor {
  Clock::time_point monotonic{};
  Duration since_epoch{};

  [[nodiscard]] Duration epoch_time(Clock::time_point time) const noexcept {
    return since_epoch + (time - monotonic);
  }
};

/// What the blocks hold, as the layer above the ring describes it.
struct Content {
  std::string type{};  ///< Empty for plain bytes.
  std::uint32_t size = 0;
  std::uint32_t alignment = 0;
  std::string description{};
  // Only for creating a ring.
  bool timed = false;  ///< Blocks have times of their own, which the ring is to log.
  std::optional<ClockAnchor> anchor{};  ///< Where those times come from another ring: its anchor.
};

/// What never changes during a run.
struct RunInfo {
  std::string name;
  std::uint64_t run_id = 0;
  std::uint64_t slots = 0;
  std::uint64_t max_size = 0;
  std::uint64_t arena_size = 0;
  std::uint64_t spill_size = 0;
  std::uint64_t capacity = 0;  ///< How many blocks of `max_size` the ring holds.
  Overflow overflow = Overflow::block;
  double rate_hz = 0;
  ClockAnchor anchor;
  Content content;
};

/// Names one participant for as long as the run lasts. Place 0 is the producer's.
struct ParticipantId {
  std::uint32_t place = 0;
  std::uint32_t incarnation = 0;
  auto operator<=>(const ParticipantId&) const = default;
};

inline constexpr ParticipantId producer_id{.place = 0, .incarnation = 1};

enum class Presence : std::uint8_t { alive, left, dead };

struct Participant {
  ParticipantId id;
  std::string name;
  std::int32_t pid = 0;  ///< In its own PID namespace.
  Presence presence = Presence::alive;
  std::optional<Duration> cpu_time;  ///< Of its process, if that is visible from here.
  std::string status;                ///< Its status record: a JSON object, or nothing.
};

struct ConsumerSnapshot : Participant {
  Delivery delivery = Delivery::ordered;
  Wait wait = Wait::futex;
  bool holds = false;  ///< The producer does not overwrite what it has not released.
  bool demoted = false;
  std::uint64_t first = 0;
  std::uint64_t cursor = 0;
  Ledger ledger;              ///< `pending` is its lag.
  std::uint64_t charged = 0;  ///< Blocks dropped because it had filled the ring.
  std::string group;
  Histogram latency;  ///< Since it attached.
};

struct Snapshot {
  Clock::time_point taken{};
  End end = End::running;
  Participant producer;
  std::uint64_t published = 0;
  std::uint64_t oldest = 0;  ///< The first sequence that the ring still holds.
  Drops dropped;
  std::optional<Clock::time_point> last_published;
  std::vector<ConsumerSnapshot> consumers;  ///< Also those that left or died, in order of place.
};

enum class Severity : std::uint8_t { info, warning, alarm };

struct Event {
  Severity severity = Severity::info;
  std::string kind{};  ///< For programs, up to 23 bytes: "corrupt", "setting", ...
  std::string text{};  ///< For people, up to 432 bytes.
  std::optional<std::uint64_t> sequence{};
  std::optional<std::uint64_t> frame_id{};
  Clock::time_point time{};  ///< Left at zero, the time when it is logged.
  std::string sender{};      ///< Filled in when it is read.
};

struct Trigger {
  std::uint64_t sequence = 0;  ///< The first block at or after the event.
  Clock::time_point time{};
  std::string source{};                     ///< Up to 39 bytes.
  std::optional<Clock::time_point> sent{};  ///< When it was first posted, on the frames' clock.
  std::string label{};                      ///< What the layers above say of its shot.

  static constexpr std::size_t longest_label = 2000;
};

}  // namespace ringside::ring
