#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ring/observer.hpp"

// What anyone may ask of a run: a stop, a trigger, a change of the producer's settings.
namespace ringside::ring {

/// Asks a participant for a clean stop. False if it has already gone.
bool request_stop(const Observer& ring, ParticipantId participant);

/// Adds to the trigger log, which keeps the latest 64. Any process or thread may, at any time.
void post_trigger(const Observer& ring, const Trigger& trigger);

/// Follows the trigger log.
class TriggerReader {
 public:
  explicit TriggerReader(Observer ring);
  /// The triggers not yet seen, those from before this reader too, oldest first. No system call.
  [[nodiscard]] std::vector<Trigger> poll();

 private:
  Observer ring_;
  std::vector<std::uint64_t> seen_;
};

struct Reply {
  bool ok = false;
  std::string text{};  ///< Up to 4 kB.
};

/// Sends up to 4 kB to the producer and waits for its reply. Throws if none comes.
[[nodiscard]] Reply ask_producer(const Observer& ring, std::string_view request, Duration timeout);

/// The producer's end of `ask_producer`.
class Mailbox {
 public:
  explicit Mailbox(Observer ring) noexcept;
  /// The request that waits, if any. Two loads when there is none.
  [[nodiscard]] std::optional<std::string> take();
  /// Answers the request last taken.
  void reply(const Reply& reply) noexcept;

 private:
  Observer ring_;
  std::uint64_t taken_ = 0;
};

}  // namespace ringside::ring
