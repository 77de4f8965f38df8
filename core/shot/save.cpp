#include "core/shot/save.hpp"

#include <algorithm>
#include <future>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/frame/stream.hpp"
#include "core/os/scheduling.hpp"
#include "core/ring/observe/trigger_log.hpp"
#include "core/shot/disk_room.hpp"
#include "core/shot/recorder.hpp"
#include "core/shot/run_journal.hpp"
#include "core/shot/shot_book.hpp"

namespace ringside::shot {
namespace {

struct HeldSpan {
  Start start;
  std::uint64_t head = 0;
  Clock::time_point from{};
  Duration length{};
  bool all = false;  ///< It starts as early as the ring allows.
};

std::optional<HeldSpan> held_span(const ring::History& history, std::optional<Duration> last,
                                  std::uint64_t head_start) {
  const std::uint64_t head = history.head();
  const auto newest = history.peek(head - 1);
  if (head == 0 || !newest) return std::nullopt;
  const Clock::time_point end = newest->block.published;
  const std::uint64_t oldest = history.oldest();
  const std::uint64_t safe = std::min(oldest == 0 ? 0 : oldest + head_start, head - 1);
  const std::uint64_t asked =
      last && *last < end.time_since_epoch() ? history.first_since(end - *last) : 0;
  const std::uint64_t sequence = std::clamp(asked, safe, head - 1);
  const auto first = history.peek(sequence);
  const auto time = time_of_block(history, sequence);
  if (!first || !time) return std::nullopt;
  return HeldSpan{.start = {.sequence = sequence, .dropped = first->dropped},
                  .head = head,
                  .from = *time,
                  .length = end - first->block.published,
                  .all = asked <= safe};
}

/// The earliest trigger among the frames that any camera is to save, or else the save itself. Its
/// time is on this host's clock.
ring::Trigger common_zero(const std::vector<std::string>& cameras, std::optional<Duration> last) {
  ring::Trigger zero{.time = Clock::now(), .source = "save"};
  for (const std::string& camera : cameras) try {
      const ring::Observer ring = ring::Observer::open(camera);
      const std::optional<HeldSpan> span = held_span(ring::History(ring), last, 0);
      for (const ring::Trigger& trigger : ring::TriggerReader(ring).poll()) {
        const Clock::time_point time = trigger.time - ring.progress().lead;
        if (span && trigger.time >= span->from && time < zero.time)
          zero = {.time = time, .source = trigger.source};
      }
    } catch (const Error&) {
      continue;  // Its verdict will say why.
    }
  return zero;
}

}  // namespace

ArchiveResult save_history(const ring::Observer& ring, std::optional<Duration> last,
                           recording::Folder folder, const ArchiveOptions& options,
                           std::optional<ring::Trigger> zero) {
  const ring::RunInfo& run = ring.info();
  const auto stream = frame::stream_of(run);
  if (!stream) throw bad_input("ring {} carries no frames: name a grabber's", in_quotes(run.name));
  check_space(folder.path(), stream->image, options.reserve);
  const ring::History history(ring);
  RunJournal journal(ring);
  journal.poll();
  recording::Manifest manifest = journal.manifest(*stream, options);

  // A live producer is about to overwrite the oldest blocks, so the copy starts ahead of it.
  const bool live = ring.end() == End::running;
  std::optional<HeldSpan> span;
  for (int attempt = 0; !span && attempt < 100; ++attempt) {
    span = held_span(history, last, live ? run.capacity / 16 : 0);
  }
  if (!span) {
    throw failure("ring {} holds no frames: save once the grabber has published some",
                  in_quotes(run.name));
  }
  if (last && span->all && span->length < *last && options.on_event) {
    options.on_event({.severity = ring::Severity::warning,
                      .text = fmt::format("the ring holds only the last {}: more needs more slots",
                                          format_duration(span->length))});
  }

  // It claims the frames from its first to its last, so it has no edge to prove.
  Recorder recorder(std::move(folder), manifest, options, ring,
                    {.period = period_of(run, &history), .progress = ring.progress()}, span->start);
  for (std::uint64_t next = span->start.sequence; next < span->head && !recorder.cannot_write();) {
    next = recorder.copy_history(history, next, span->head, forever);
    recorder.copy_readings(true);
  }
  const auto patience_ends = Clock::now() + status::patience_for_readings;
  while (!recorder.copy_readings(true) && Clock::now() < patience_ends) {
    os::sleep_until(Clock::now() + std::chrono::milliseconds(1));
  }
  if (!live) recorder.catch_up_with(ring.offered());
  Evidence& evidence = recorder.evidence();
  evidence.now = ring.now();
  recorder.close();
  evidence.filled = !recorder.cannot_write();

  const ring::Interval since{span->from, evidence.now};
  std::vector<ring::Trigger> triggers = ring::TriggerReader(ring).poll();
  std::ranges::stable_sort(triggers, {}, &ring::Trigger::time);
  if (zero) {
    zero->sequence = history.first_since(zero->time);
    zero->time += ring.progress().lead;
    recorder.writer().add_trigger(*zero);
  }
  for (const ring::Trigger& trigger : triggers) {
    if (since.contains(trigger.time) && (!zero || trigger.time != zero->time))
      recorder.writer().add_trigger(trigger);
  }
  journal.pass_on(since, recorder.writer());
  return recorder.finish();
}

std::vector<ArchiveResult> save_together(const std::vector<std::string>& cameras,
                                         std::optional<Duration> last,
                                         const std::filesystem::path& shots,
                                         ArchiveOptions options) {
  Booking booking;
  booking.time = Clock::now();
  const ring::Trigger zero = common_zero(cameras, last);
  booking.cameras = cameras;
  booking.label.number = options.shot.number;
  booking.label.metadata = options.shot.metadata;
  const BookedShot shot = book_shot(shots, booking);
  options.shot.number = shot.name.number;
  options.shot.rings = cameras;
  const auto save_one = [&](const std::string& camera) -> ArchiveResult {
    const std::filesystem::path folder = shots / shot.name.name("shot") / camera;
    try {
      const ring::Observer ring = ring::Observer::open(camera);
      return save_history(ring, last, recording::Folder::claim(folder), options, zero);
    } catch (const Error& error) {
      return {folder, shot.name.number, recording::Verdict::of_no_recording(error.what())};
    }
  };
  std::vector<std::future<ArchiveResult>> saving;
  saving.reserve(cameras.size());
  for (const std::string& camera : cameras)
    saving.push_back(std::async(std::launch::async, save_one, camera));
  std::vector<ArchiveResult> results;
  results.reserve(cameras.size());
  for (auto& each : saving) results.push_back(each.get());
  return results;
}

}  // namespace ringside::shot
