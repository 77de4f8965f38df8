#include "core/status/archive_status.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/base/json_object.hpp"
#include "core/base/json_output.hpp"
#include "core/status/status_record.hpp"

namespace ringside::status {
namespace {

constexpr std::array<std::string_view, 7> archive_state_names{
    "idle", "armed", "recording", "flushing", "done", "failed", "unknown"};

}  // namespace

TriggerCounts& TriggerCounts::operator+=(const TriggerCounts& other) noexcept {
  started += other.started;
  noted += other.noted;
  lost += other.lost;
  return *this;
}

nlohmann::json TriggerCounts::json() const {
  return {{"started", started}, {"noted", noted}, {"lost", lost}};
}

ArchiveStatus ArchiveStatus::from(const nlohmann::json& record) {
  const auto* const word = std::find(archive_state_names.begin(), archive_state_names.end() - 1,
                                     text_in(record, "state"));
  ArchiveStatus status{.state = static_cast<ArchiveState>(word - archive_state_names.begin()),
                       .folder = text_in(record, "folder"),
                       .triggered = flag_in(record, "triggered"),
                       .replaceable = flag_in(record, "replaceable"),
                       .rearms = flag_in(record, "rearms"),
                       .together = flag_in(record, "together"),
                       .on_limit = flag_in(record, "on_limit"),
                       .since = Clock::time_point(Duration(count_in(record, "since_ns"))),
                       .attached = Clock::time_point(Duration(count_in(record, "attached_ns"))),
                       .updated = Clock::time_point(Duration(count_in(record, "updated_ns"))),
                       .written = count_in(record, "written"),
                       .bytes = count_in(record, "bytes"),
                       .lost = count_in(record, "lost"),
                       .disk_seconds_left = number_in(record, "disk_seconds_left"),
                       .verdict = text_in(record, "verdict"),
                       .reason = text_in(record, "reason"),
                       .error = text_in(record, "error")};
  if (number_in(record, "shot")) status.shot = count_in(record, "shot");
  if (const nlohmann::json& last = part_in(record, "previous"); last.is_object()) {
    status.previous = {
        number_in(last, "shot") ? std::optional(count_in(last, "shot")) : std::nullopt,
        flag_in(last, "complete"), text_in(last, "verdict"), count_in(last, "lost")};
  }
  if (record.contains("at_last_shot")) status.at_last_shot = Losses::from(record["at_last_shot"]);
  if (record.contains("complete")) status.complete = flag_in(record, "complete");
  const nlohmann::json& counts = part_in(record, "triggers");
  status.triggers = {count_in(counts, "started"), count_in(counts, "noted"),
                     count_in(counts, "lost")};
  return status;
}

std::string_view to_string(ArchiveState state) noexcept {
  return archive_state_names[static_cast<std::size_t>(state)];
}

bool ArchiveStatus::is_hung(Clock::time_point now) const noexcept {
  return state == ArchiveState::armed && updated != Clock::time_point() &&
         now - updated > std::chrono::seconds(3);
}

std::optional<FinishedShot> ArchiveStatus::last_finished() const {
  return complete ? FinishedShot{shot, *complete, verdict, lost} : previous;
}

std::filesystem::path ArchiveStatus::shots_folder() const {
  if (!together) return folder.parent_path();
  return shot ? folder.parent_path().parent_path() : folder;
}

std::string ArchiveStatus::to_json() const {
  nlohmann::json record = nlohmann::json::object();
  record["role"] = "archive";
  record["state"] = to_string(state);
  record["folder"] = folder.string();
  record["shot"] = or_null(shot);
  record["triggered"] = triggered;
  record["replaceable"] = replaceable;
  record["rearms"] = rearms;
  record["since_ns"] = since.time_since_epoch().count();
  record["written"] = written;
  record["bytes"] = bytes;
  record["lost"] = lost;
  record["disk_seconds_left"] = or_null(disk_seconds_left);
  if (triggered) record["triggers"] = triggers.json();
  if (on_limit) record["on_limit"] = true;
  if (state == ArchiveState::armed) record["updated_ns"] = updated.time_since_epoch().count();
  if (together)
    record.update({{"together", true}, {"attached_ns", attached.time_since_epoch().count()}});
  if (previous) {
    record["previous"] = {{"shot", or_null(previous->shot)},
                          {"complete", previous->complete},
                          {"verdict", previous->verdict},
                          {"lost", previous->lost}};
  }
  if (at_last_shot) record["at_last_shot"] = at_last_shot->json();
  if (complete) record["complete"] = *complete;
  if (!verdict.empty()) record["verdict"] = verdict;
  if (!reason.empty()) record["reason"] = reason;
  if (!error.empty()) record["error"] = error;
  return record_text(record);
}

std::vector<ArchiverOnRing> archivers_on(const ring::Observer& ring) {
  std::vector<ArchiverOnRing> archivers;
  for (const ring::ConsumerSnapshot& consumer : ring.snapshot().consumers) {
    if (const nlohmann::json record = status_record_of(consumer);
        role_in(record) == Role::archive) {
      archivers.push_back({consumer.id, consumer.name, consumer.pid,
                           consumer.presence == ring::Presence::alive,
                           ArchiveStatus::from(record)});
    }
  }
  std::ranges::sort(archivers, std::greater{},
                    [](const ArchiverOnRing& archiver) { return archiver.status.since; });
  return archivers;
}

}  // namespace ringside::status
