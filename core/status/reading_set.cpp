#include "core/status/reading_set.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/errors.hpp"
#include "core/base/json_object.hpp"
#include "core/base/text.hpp"
#include "core/status/status_record.hpp"

namespace ringside::status {

std::string Limit::describe() const {
  return fmt::format("{} {} {}", reading, above ? "above" : "below", format_reading(value, unit));
}

Limit Limit::as_tripped() const {
  return {reading, above, latched_at.value_or(value), frames, latch, unit};
}

std::string ReadingSet::to_json() const {
  nlohmann::json json{{"measurer", measurer}, {"readings", nlohmann::json::array()}};
  for (const ReadingInfo& reading : readings) {
    json["readings"].push_back({{"name", reading.name}, {"unit", reading.unit}});
  }
  for (const Limit& limit : limits) {
    json["limits"].push_back({{"reading", limit.reading},
                              {limit.above ? "above" : "below", limit.value},
                              {"frames", limit.frames},
                              {"latch", limit.latch},
                              {"unit", limit.unit}});
    if (limit.latched_at) json["limits"].back()["latched_at"] = *limit.latched_at;
  }
  if (!regions_file.empty()) {
    json.update({{"regions_file", regions_file}, {"regions", regions}, {"inputs", inputs}});
  }
  return record_text(json);
}

std::optional<ReadingSet> ReadingSet::from(std::string_view text) {
  const auto json = parse_object(text);
  if (!json || !part_in(*json, "readings").is_array()) return {};
  ReadingSet set{.measurer = text_in(*json, "measurer"),
                 .regions_file = text_in(*json, "regions_file"),
                 .regions = text_in(*json, "regions")};
  for (const nlohmann::json& reading : part_in(*json, "readings")) {
    set.readings.push_back({text_in(reading, "name"), text_in(reading, "unit")});
  }
  for (const nlohmann::json& limit : part_in(*json, "limits")) {
    const std::optional<double> above = number_in(limit, "above");
    set.limits.push_back({.reading = text_in(limit, "reading"),
                          .above = above.has_value(),
                          .value = above.value_or(number_in(limit, "below").value_or(0)),
                          .frames = static_cast<std::uint32_t>(count_in(limit, "frames")),
                          .latch = flag_in(limit, "latch"),
                          .unit = text_in(limit, "unit"),
                          .latched_at = number_in(limit, "latched_at")});
  }
  const nlohmann::json& inputs = part_in(*json, "inputs");
  for (const auto& input : inputs.items()) {
    set.inputs[input.key()] = static_cast<std::uint32_t>(count_in(inputs, input.key().c_str()));
  }
  if (set.readings.size() > most_readings || set.limits.size() > most_limits) return {};
  return set;
}

std::optional<std::size_t> ReadingSet::column_of(std::string_view reading) const noexcept {
  const auto found = std::ranges::find(readings, reading, &ReadingInfo::name);
  if (found == readings.end()) return {};
  return static_cast<std::size_t>(found - readings.begin());
}

void check_reading_name(std::string_view name) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789_-.";
  if (name.empty() || name.size() > 96 || name.starts_with('-') || name.starts_with('.') ||
      lower_case(name).find_first_not_of(allowed) != std::string::npos) {
    throw bad_input(
        "{} cannot name a reading: use up to 96 letters, digits, _ - and ., and begin with none of "
        "the last two",
        in_quotes(name));
  }
}

std::string format_reading(double value, std::string_view unit) {
  if (std::isnan(value)) return "missing";
  return fmt::format("{:.6g}{}{}", value, unit.empty() ? "" : " ", unit);
}

}  // namespace ringside::status
