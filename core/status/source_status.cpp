#include "core/status/source_status.hpp"

#include <array>
#include <functional>
#include <nlohmann/json.hpp>

#include "core/base/json_object.hpp"
#include "core/base/json_output.hpp"
#include "core/status/ledger_output.hpp"

namespace ringside::status {
namespace {

constexpr std::size_t largest_source_record = 7936;

constexpr std::array<std::string_view, 7> source_state_words{
    "",          "waiting for consumers", "running", "waiting for trigger", "disconnected",
    "connected", "reconnecting"};

SourceState source_state_in(const nlohmann::json& record) {
  return named<SourceState>(source_state_words, text_in(record, "state"));
}

CameraStatus camera_in(const nlohmann::json& record) {
  const nlohmann::json& faults = part_in(record, "faults");
  CameraStatus camera{.copied = flag_in(record, "copied"),
                      .drift_ppm = number_in(record, "drift_ppm"),
                      .faults = {.outage_frames = count_in(faults, "outage_frames"),
                                 .time_went_back = count_in(faults, "time_went_back"),
                                 .counter_mismatch = count_in(faults, "counter_mismatch"),
                                 .ptp_losses = count_in(faults, "ptp_losses")},
                      .measured_rate_hz = number_in(record, "measured_rate_hz"),
                      .ptp = text_in(record, "ptp")};
  if (number_in(faults, "missed_triggers")) {
    camera.faults.missed_triggers = count_in(faults, "missed_triggers");
  }
  if (part_in(record, "triggered").is_boolean()) camera.triggered = flag_in(record, "triggered");
  for (const auto& [reason, count] : part_in(faults, "incomplete").items()) {
    if (count.is_number_unsigned()) camera.faults.incomplete[reason] = count;
  }
  for (const auto& [name, range] : part_in(record, "limits").items()) {
    if (range.is_array() && range.size() == 2 && range[0].is_number() && range[1].is_number()) {
      camera.limits[name] = {range[0].get<double>(), range[1].get<double>()};
    }
  }
  return camera;
}

RemoteStatus remote_from(const nlohmann::json& part) {
  RemoteStatus remote{.host = text_in(part, "host"),
                      .ring = text_in(part, "ring"),
                      .state = source_state_in(part),
                      .published = count_in(part, "published"),
                      .dropped = count_in(part, "dropped")};
  for (const nlohmann::json& entry : part_in(part, "consumers")) {
    if (entry.is_object()) remote.consumers.push_back(RemoteConsumer::from(entry));
  }
  return remote;
}

void add_remote(nlohmann::json& record, const RemoteStatus& remote) {
  record["remote"] = {{"host", remote.host},
                      {"ring", remote.ring},
                      {"state", to_string(remote.state)},
                      {"published", remote.published},
                      {"dropped", remote.dropped},
                      {"consumers", nlohmann::json::array()}};
  if (record_text(record).size() > largest_source_record / 2) record.erase("settings");

  std::multimap<int, nlohmann::json, std::greater<>> by_urgency;
  for (const RemoteConsumer& consumer : remote.consumers) {
    by_urgency.emplace((consumer.presence == ring::Presence::alive ? 2 : 0) +
                           (role_in(status_record_of(consumer)) == Role::archive ? 1 : 0),
                       consumer.json());
  }
  std::size_t size = record_text(record).size();
  for (const auto& [urgency, entry] : by_urgency) {
    const std::size_t more = record_text(entry).size() + 1;
    if (size + more > largest_source_record) continue;
    size += more;
    record["remote"]["consumers"].push_back(entry);
  }
}

}  // namespace

std::string_view to_string(SourceState state) noexcept {
  return source_state_words[static_cast<std::size_t>(state)];
}

nlohmann::json CameraFaults::json() const {
  return {{"incomplete", incomplete},
          {"outage_frames", outage_frames},
          {"time_went_back", time_went_back},
          {"counter_mismatch", counter_mismatch},
          {"missed_triggers", or_null(missed_triggers)},
          {"ptp_losses", ptp_losses}};
}

nlohmann::json RemoteConsumer::json() const {
  return ledger_json(ledger, {{"name", name},
                              {"pid", pid},
                              {"alive", presence == ring::Presence::alive},
                              {"died", presence == ring::Presence::dead},
                              {"delivery", to_string(delivery)},
                              {"status", status_record_of(*this)}});
}

RemoteConsumer RemoteConsumer::from(const nlohmann::json& entry) {
  RemoteConsumer consumer;
  consumer.name = text_in(entry, "name");
  consumer.pid = static_cast<std::int32_t>(count_in(entry, "pid"));
  if (!flag_in(entry, "alive")) consumer.presence = ring::Presence::left;
  if (flag_in(entry, "died")) consumer.presence = ring::Presence::dead;
  consumer.status = record_text(part_in(entry, "status"));
  for (const Delivery other : {Delivery::holding, Delivery::latest}) {
    if (text_in(entry, "delivery") == to_string(other)) consumer.delivery = other;
  }
  consumer.ledger = {.received = count_in(entry, "received"),
                     .missed = count_in(entry, "missed"),
                     .skipped = count_in(entry, "skipped"),
                     .pending = count_in(entry, "pending")};
  return consumer;
}

SourceState SourceStatus::origin_state() const noexcept {
  const bool camera_is_silent = remote && (remote->state == SourceState::disconnected ||
                                           remote->state == SourceState::waiting_for_trigger);
  return camera_is_silent && state != SourceState::reconnecting ? remote->state : state;
}

std::string SourceStatus::to_json() const {
  nlohmann::json record{{"role", to_string(role)}, {"settings", settings}};
  if (state != SourceState::unknown) record["state"] = to_string(state);
  if (role == Role::grab) record["camera"] = camera.has_value();
  if (camera) {
    record.update({{"limits", camera->limits},
                   {"copied", camera->copied},
                   {"drift_ppm", or_null(camera->drift_ppm)},
                   {"faults", camera->faults.json()},
                   {"triggered", or_null(camera->triggered)},
                   {"measured_rate_hz", or_null(camera->measured_rate_hz)},
                   {"ptp", camera->ptp.empty() ? nlohmann::json() : nlohmann::json(camera->ptp)}});
  }
  if (!server.empty()) record["from"] = server;
  if (remote) add_remote(record, *remote);
  return record_text(record);
}

SourceStatus SourceStatus::from(const nlohmann::json& record) {
  SourceStatus source{
      .role = role_in(record), .state = source_state_in(record), .server = text_in(record, "from")};
  for (const auto& [name, value] : part_in(record, "settings").items()) {
    if (!value.is_primitive()) continue;
    source.settings[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  if (flag_in(record, "camera")) source.camera = camera_in(record);
  if (source.role == Role::bridge) source.remote = remote_from(part_in(record, "remote"));
  return source;
}

SourceStatus SourceStatus::of(const ring::Participant& producer) {
  return from(status_record_of(producer));
}

}  // namespace ringside::status
