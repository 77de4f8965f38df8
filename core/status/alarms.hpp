#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/ring/observe/observer.hpp"
#include "core/ring/observe/reporter.hpp"

namespace ringside::status {

/// Raises one participant's alarms. So that a storm of one kind does not drown the others, only the
/// first few of each kind in a period are logged and told, and the rest are summed up afterwards.
/// Those are posted as held alarms, so every one of them can still trigger a shot.
class Alarms {
 public:
  static constexpr unsigned told_per_period = 3;
  static constexpr Duration period = std::chrono::seconds(5);

  using Listener = std::function<void(const ring::Event& alarm)>;

  /// What an alarm is about.
  struct Subject {
    std::optional<std::uint64_t> sequence{};  ///< The default is the ring's head.
    std::optional<std::uint64_t> frame_id{};
    std::optional<Clock::time_point> frame_time{};  ///< On the frames' clock. The default is now.
  };

  /// The listener may be empty.
  Alarms(ring::Observer ring, ring::Reporter reporter, Listener listener);
  /// For a process that has no place in a ring.
  explicit Alarms(Listener listener);

  /// `words` is the text, or a function that makes it only if it is told, to keep a storm cheap.
  template <class Words>
  void raise(std::string_view kind, const Subject& subject, const Words& words) {
    std::optional<ring::Event> alarm = admit(kind, subject);
    if (!alarm) return;
    if constexpr (std::is_invocable_v<Words>) {
      alarm->text = words();
    } else {
      alarm->text = words;
    }
    tell(*alarm, ring::Severity::alarm);
  }

  /// Raises the event if it is an alarm. Any other is logged, and `on_note` hears its text.
  void tell_of(const ring::Event& event, const std::function<void(const std::string&)>& on_note);

  /// Tells how many were held back in the periods that are over. Call it a few times a second, and
  /// with `Clock::time_point::max()` at the end.
  void sum_up(Clock::time_point now);
  /// Whether an event's text is one of those sums. The log has no other mark for them.
  [[nodiscard]] static bool is_sum(std::string_view text);

 private:
  struct Kind {
    std::string name;
    Clock::time_point period_end{};
    unsigned told = 0;
    std::uint64_t held = 0;
  };

  /// Nothing if it was held back.
  [[nodiscard]] std::optional<ring::Event> admit(std::string_view kind, const Subject& subject);
  void tell(const ring::Event& alarm, ring::Severity logged_as);

  std::optional<ring::Observer> ring_;
  std::optional<ring::Reporter> reporter_;
  Listener listener_;
  std::vector<Kind> kinds_;
};

/// A listener for a caller that wants only the words. `hearer` may be empty.
[[nodiscard]] Alarms::Listener words_to(std::function<void(const std::string& sentence)> hearer);

}  // namespace ringside::status
