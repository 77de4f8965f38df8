#include "core/shot/label.hpp"

#include <nlohmann/json.hpp>

#include "core/base/errors.hpp"
#include "core/base/json_object.hpp"
#include "core/base/text.hpp"
#include "core/recording/numbered.hpp"
#include "core/ring/observe/history.hpp"
#include "core/ring/observe/trigger_log.hpp"
#include "core/status/status_record.hpp"

namespace ringside::shot {

Label Label::of(const ring::Trigger& trigger) {
  Label label;
  const auto json = trigger.label.empty() ? std::nullopt : parse_object(trigger.label);
  if (!json) return label;
  label.metadata = texts_in(*json, "meta");
  if (json->contains("shot")) {
    label.number = std::min(count_in(*json, "shot"), recording::largest_shot_number);
    label.take = std::min(count_in(*json, "take"), recording::largest_shot_number);
  }
  return label;
}

std::string Label::text() const {
  if (!number && metadata.empty()) return {};
  if (number > recording::largest_shot_number) {
    throw bad_input("shot {} has too many digits: give at most 15", *number);
  }
  nlohmann::json json{{"meta", metadata}};
  constexpr std::size_t room_for_numbers = 64;
  if (status::record_text(json).size() + room_for_numbers > ring::Trigger::longest_label) {
    throw bad_input(
        "a trigger carries about 1,900 bytes of metadata: add the rest with `ringside annotate`");
  }
  if (number) json.update({{"shot", *number}, {"take", take}});
  return status::record_text(json);
}

TriggerStamp fire(const ring::Observer& ring, std::string_view source,
                  std::optional<Clock::time_point> time, const Label& label) {
  const Clock::time_point now = Clock::now();
  const Clock::time_point local = time.value_or(now);
  const Duration lead = ring.progress().lead;
  const std::uint64_t sequence = time ? ring::History(ring).first_since(local) : ring.head();
  if (ring.end() != End::running) {
    throw failure(
        "the run on ring {} has ended: start the grabber again, or use `ringside save` for what "
        "the ring still holds",
        in_quotes(ring.info().name));
  }
  ring::post_trigger(ring, {sequence, local + lead, valid_utf8(source), now + lead, label.text()});
  return {.sequence = sequence, .time = local, .utc = ring.info().anchor.epoch_time(local + lead)};
}

}  // namespace ringside::shot
