#include "core/shot/archive_options.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/status/reading_set.hpp"

namespace ringside::shot {

void TriggerSources::add(std::string_view text) {
  constexpr std::string_view alarm_of_kind = "alarm:";
  if (text == "first-frame") {
    first_frame = true;
  } else if (text == status::limit_alarm) {
    alarms.emplace_back(text);
  } else if (text == "alarm") {
    alarms.emplace_back();
  } else if (text.starts_with(alarm_of_kind)) {
    alarms.emplace_back(text.substr(alarm_of_kind.size()));
  } else if (text.find_first_of("<>") != std::string_view::npos) {
    conditions.push_back(readings::ImageCondition::parse(text));
  } else if (text != "command") {
    throw bad_input(
        "{} is not a trigger: use command, first-frame, limit, alarm, alarm:KIND, or an image "
        "condition in quotes, such as 'max>200'",
        in_quotes(text));
  }
}

void ArchiveOptions::settle(std::optional<Duration> given_pre, const ConsumerOptions& consumer) {
  triggered = triggered || given_pre || post || rearm;
  pre = given_pre.value_or(Duration{});
  every = consumer.every;
  if (given_pre && !post && !frames && !duration && !expected_frames) post = Duration{};
  if (duration == Duration::zero()) {
    throw bad_input("--duration 0 would record nothing: give a time, or leave it out");
  }
  if (timeout && !expected_frames && !post) {
    throw bad_input("--timeout is for --post or --expect-frames: give one, or use --duration");
  }
  if (timeout && !expected_frames && timeout <= post) {
    throw bad_input("--timeout would give up inside --post: make it longer, or leave it out");
  }
  if (frames && frames < expected_frames) {
    throw bad_input("--frames would stop short of --expect-frames: leave --frames out");
  }
  if (triggered && consumer.delivery == Delivery::latest) {
    throw bad_input("--delivery latest would skip a shot's frames: use ordered or holding");
  }
  if (triggered && (consumer.max_lag != 0 || !consumer.group.empty())) {
    throw bad_input("--max-lag and --worker-of would leave out a shot's frames: arm without them");
  }
}

std::uint64_t slots_to_hold(std::uint64_t history, std::uint64_t slots,
                            std::uint64_t claimed) noexcept {
  // A driver gets half of a ring at most, so one that has as much may take more of a larger one.
  return history +
         (claimed != 0 && claimed + 1 >= slots / 2 ? std::max(history, claimed) : claimed);
}

std::uint64_t slots_for_pre(Duration pre, double rate_hz) noexcept {
  if (pre == Duration::zero()) return 0;
  const double seconds = to_seconds(pre) + std::max(0.05, to_seconds(pre) / 10);
  return static_cast<std::uint64_t>(std::min(std::ceil(seconds * rate_hz), 1e18)) + 2;
}

}  // namespace ringside::shot
