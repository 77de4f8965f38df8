#include "core/status/alarms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/units.hpp"
#include "core/ring/observe/trigger_log.hpp"
#include "core/ring/region.hpp"

namespace ringside::status {

Alarms::Alarms(ring::Observer ring, ring::Reporter reporter, Listener listener)
    : ring_(std::move(ring)), reporter_(std::move(reporter)), listener_(std::move(listener)) {}

Alarms::Alarms(Listener listener) : listener_(std::move(listener)) {}

std::optional<ring::Event> Alarms::admit(std::string_view kind, const Subject& subject) {
  const Clock::time_point now = Clock::now();
  ring::Event alarm{.severity = ring::Severity::alarm,
                    .kind = std::string(kind),
                    .sequence = subject.sequence,
                    .frame_id = subject.frame_id,
                    .time = now};
  if (ring_ && !alarm.sequence) alarm.sequence = ring_->head();
  if (ring_ && subject.frame_time) alarm.time = *subject.frame_time - ring_->progress().lead;

  const auto known = std::ranges::find(kinds_, kind, &Kind::name);
  Kind& count = known != kinds_.end() ? *known : kinds_.emplace_back(Kind{.name = alarm.kind});
  if (now >= count.period_end && count.held == 0) {
    count.period_end = now + period;
    count.told = 0;
  }
  if (count.told < told_per_period) {
    ++count.told;
    return alarm;
  }
  ++count.held;
  if (ring_) ring::post_held_alarm(*ring_, {alarm.sequence.value_or(0), alarm.time, alarm.kind});
  return {};
}

void Alarms::tell_of(const ring::Event& event,
                     const std::function<void(const std::string&)>& on_note) {
  if (event.severity == ring::Severity::alarm) return raise(event.kind, {}, event.text);
  if (reporter_) reporter_->log(event);
  if (on_note) on_note(event.text);
}

void Alarms::sum_up(Clock::time_point now) {
  for (Kind& count : kinds_) {
    if (count.held == 0 || now < count.period_end) continue;
    // Where the held alarms have been posted, their sum must not trigger once more.
    const bool posted = ring_ && ring_->region()->evidence() != nullptr;
    tell({.severity = ring::Severity::alarm,
          .kind = count.name,
          .text = fmt::format("and {} more of the kind \"{}\"",
                              format_count(std::exchange(count.held, 0)), count.name),
          .time = Clock::now()},
         posted ? ring::Severity::warning : ring::Severity::alarm);
  }
}

bool Alarms::is_sum(std::string_view text) {
  return text.starts_with("and ") && text.find(" more of the kind ") != std::string_view::npos;
}

void Alarms::tell(const ring::Event& alarm, ring::Severity logged_as) {
  ring::Event logged = alarm;
  logged.severity = logged_as;
  if (reporter_) reporter_->log(logged);
  if (listener_) listener_(alarm);
}

Alarms::Listener words_to(std::function<void(const std::string& sentence)> hearer) {
  if (!hearer) return {};
  return [hear = std::move(hearer)](const ring::Event& alarm) { hear(alarm.text); };
}

}  // namespace ringside::status
