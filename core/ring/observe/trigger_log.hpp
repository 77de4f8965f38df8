#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/ring/observe/observer.hpp"

// The logs of what may start a shot. Any process or thread may post, at any time, without waiting.
namespace ringside::ring {

/// The log keeps the latest 1024, or 64 where the ring or the sender has no evidence part,
/// and the latest 128 labels.
void post_trigger(const Observer& ring, const Trigger& trigger);

/// Posts an alarm that is kept from the event log, so that it still fires whoever waits for its
/// kind. `source` is the kind, and `time` is as in an `Event`. The log keeps 128 of each kind.
void post_held_alarm(const Observer& ring, const Trigger& alarm);

/// Follows one numbered log, and counts what was overwritten before it was seen.
class LogCursor {
 public:
  /// Calls `read(number)` for each number below `posted` that has not been read, until it is true.
  /// A number that is more than `patience` behind is given up, and none is tried beyond `kept`.
  template <class Read>
  void follow(std::uint64_t posted, std::uint64_t kept, std::uint64_t patience, Read read) {
    const std::uint64_t oldest = posted - std::min(posted, kept);
    std::uint64_t lost = std::max(next_, oldest) - next_;
    for (next_ += lost; next_ < posted; ++next_) unread_.push_back(next_);
    // A sender that died halfway hides nobody's entry, and one that is only slow is waited for.
    std::erase_if(unread_, [&](std::uint64_t number) {
      if (read(number)) return true;
      const bool hopeless = posted - number > patience;
      lost += hopeless ? 1 : 0;
      return hopeless;
    });
    if (std::exchange(started_, true)) lost_ += lost;
  }

  [[nodiscard]] std::uint64_t lost() const noexcept { return lost_; }
  /// Those that were begun and that it has not been able to read yet.
  [[nodiscard]] std::uint64_t unread() const noexcept { return unread_.size(); }
  /// How many it has read or given up, from the first of the run.
  [[nodiscard]] std::uint64_t passed() const noexcept { return next_ - unread_.size(); }

 private:
  std::uint64_t next_ = 0;
  std::vector<std::uint64_t> unread_;
  std::uint64_t lost_ = 0;
  bool started_ = false;
};

class TriggerReader {
 public:
  explicit TriggerReader(Observer ring) noexcept;
  /// The triggers not yet seen, those from before this reader too, oldest first. No system call.
  [[nodiscard]] std::vector<Trigger> poll();
  /// How many were overwritten unseen since the first poll.
  [[nodiscard]] std::uint64_t lost() const noexcept { return cursor_.lost(); }
  [[nodiscard]] std::uint64_t unread() const noexcept { return cursor_.unread(); }
  [[nodiscard]] std::uint64_t passed() const noexcept { return cursor_.passed(); }

 private:
  Observer ring_;
  LogCursor cursor_;
};

/// The same for the held alarms of some kinds; an empty kind stands for all.
class HeldAlarmReader {
 public:
  HeldAlarmReader(Observer ring, std::vector<std::string> kinds);
  [[nodiscard]] std::vector<Trigger> poll();
  [[nodiscard]] std::uint64_t lost() const noexcept;
  [[nodiscard]] std::uint64_t passed() const noexcept;

 private:
  Observer ring_;
  std::vector<std::string> kinds_;
  std::vector<LogCursor> cursors_;  ///< By lane.
};

}  // namespace ringside::ring
