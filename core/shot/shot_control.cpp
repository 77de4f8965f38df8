#include "core/shot/shot_control.hpp"

#include <algorithm>
#include <thread>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/recording/folder_lock.hpp"
#include "core/ring/observe/control.hpp"
#include "core/ring/observe/trigger_log.hpp"

namespace ringside::shot {
namespace {

bool is_at_work(const status::ArchiverOnRing& archiver) noexcept {
  const status::ArchiveState state = archiver.status.state;
  return archiver.alive &&
         (state == status::ArchiveState::armed || state == status::ArchiveState::recording ||
          state == status::ArchiveState::flushing);
}

/// A flush may take any time, but an archiver that is still armed after a while is paused. It will
/// stop when it wakes. False if there is such a one.
bool stop_and_await(const ring::Observer& ring,
                    const std::vector<status::ArchiverOnRing>& archivers) {
  for (const status::ArchiverOnRing& archiver : archivers) ring::request_stop(ring, archiver.id);
  const auto give_up = Clock::now() + std::chrono::seconds(5);
  bool all_answered = true;
  for (const status::ArchiverOnRing& archiver : archivers) {
    while (true) {
      const std::vector<status::ArchiverOnRing> now = status::archivers_on(ring);
      const auto same = std::ranges::find(now, archiver.id, &status::ArchiverOnRing::id);
      const bool lives = same != now.end() && same->alive;
      if (!lives && has_finished(ring, archiver)) break;
      if (lives && same->status.state == status::ArchiveState::armed && Clock::now() >= give_up) {
        all_answered = false;
        break;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }
  return all_answered;
}

}  // namespace

std::vector<status::ArchiverOnRing> disarm(const ring::Observer& ring) {
  std::vector<status::ArchiverOnRing> archivers = status::archivers_on(ring);
  std::erase_if(archivers, [](const status::ArchiverOnRing& archiver) {
    return !archiver.status.triggered || !archiver.alive;
  });
  if (!stop_and_await(ring, archivers)) {
    throw failure(
        "an archiver on ring {} does not answer: resume it, and it will disarm, or kill it",
        in_quotes(ring.info().name));
  }
  std::erase_if(archivers,
                [](const status::ArchiverOnRing& archiver) { return !is_at_work(archiver); });
  return archivers;
}

std::vector<status::ArchiverOnRing> disarm_forgotten(const ring::Observer& ring) {
  std::vector<status::ArchiverOnRing> archivers = status::archivers_on(ring);
  // One that still says "armed" may only be slow to notice its trigger.
  const std::vector<ring::Trigger> triggers = ring::TriggerReader(ring).poll();
  const Duration lead = ring.progress().lead;
  std::erase_if(archivers, [&](const status::ArchiverOnRing& archiver) {
    const status::ArchiveStatus& status = archiver.status;
    return !archiver.alive || !status.replaceable || status.state != status::ArchiveState::armed ||
           std::ranges::any_of(triggers, [&](const ring::Trigger& trigger) {
             return trigger.time >= status.since + lead && trigger.time <= ring.now();
           });
  });
  stop_and_await(ring, archivers);
  return archivers;
}

std::optional<status::ArchiverOnRing> archiver_of_shot(const ring::Observer& ring,
                                                       std::optional<std::uint64_t> shot) {
  std::vector<status::ArchiverOnRing> archivers = status::archivers_on(ring);
  std::erase_if(archivers, [&](const status::ArchiverOnRing& archiver) {
    return archiver.status.folder.empty() || (shot && archiver.status.shot != shot);
  });
  if (archivers.empty()) return std::nullopt;
  const auto triggered = std::ranges::find_if(
      archivers, [](const status::ArchiverOnRing& archiver) { return archiver.status.triggered; });
  return triggered == archivers.end() ? archivers.front() : *triggered;
}

bool has_finished(const ring::Observer& ring, const status::ArchiverOnRing& archiver) {
  bool taken_over = false;
  for (const status::ArchiverOnRing& other : status::archivers_on(ring)) {
    if (!is_at_work(other) || other.status.folder != archiver.status.folder) continue;
    if (other.id == archiver.id) return false;
    taken_over = true;
  }
  return taken_over || !recording::is_claimed(archiver.status.folder);
}

}  // namespace ringside::shot
