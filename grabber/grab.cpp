#include "grabber/grab.hpp"

#include <nlohmann/json.hpp>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/frame/slots.hpp"
#include "core/frame/stream.hpp"
#include "core/os/scheduling.hpp"
#include "core/ring/access.hpp"
#include "core/ring/name.hpp"
#include "core/status/status_record.hpp"

namespace ringside::grabber {
namespace {

std::uint64_t slot_bytes_of(const SourceInfo& source) {
  return frame::slot_bytes(source.stream.image, source.alignment, source.spare_bytes);
}

std::uint64_t choose_slots(const SourceInfo& source, const GrabOptions& options) {
  if (options.slots) return *options.slots;
  const std::uint64_t bytes = slot_bytes_of(source);
  if (options.arena_size) return std::max<std::uint64_t>(2, *options.arena_size / bytes);
  // A ring of this name that is about to be replaced gives its memory back first.
  std::error_code absent;
  const std::uint64_t replaced = std::filesystem::file_size(ring::path_of(options.ring), absent);
  frame::SlotNeeds needs{.slot_bytes = bytes,
                         .rate_hz = source.stream.rate_hz,
                         .frames = source.frames,
                         .free_bytes = ring::free_shared_memory() + (absent ? 0 : replaced)};
  // Slots in a driver's queue hold no history. Two more for each also keep the queue under half.
  if (needs.rate_hz > 0) needs.rate_hz += static_cast<double>(source.open_claims);
  return frame::default_slots(needs);
}

/// A driver knows its buffers by address, so blocks must lie in the same places on every lap.
std::uint64_t choose_arena(const SourceInfo& source, const GrabOptions& options) {
  const std::uint64_t arena = options.arena_size.value_or(0);
  const std::uint64_t slot = slot_bytes_of(source);
  return source.open_claims != 0 && arena > slot ? arena / slot * slot : arena;
}

FrameProducer create_ring(const SourceInfo& source, const GrabOptions& options,
                          const std::stop_token& stop, const Notices& notices) {
  const auto on_progress = [&](std::uint64_t done, std::uint64_t total) {
    if (stop.stop_requested()) throw Error("stopped", Error::Kind::cancelled);
    if (options.on_progress) options.on_progress(done, total);
  };
  const std::uint64_t slots = choose_slots(source, options);
  return frame::create_producer(
      options.ring, source.stream,
      {.slots = slots,
       .arena_size = choose_arena(source, options),
       .overflow = options.overflow.value_or(source.overflow),
       .stall_timeout = options.stall_timeout,
       .alignment = source.alignment,
       .unix_group = options.unix_group,
       .on_warning = notices.warn,
       .on_progress = on_progress},
      source.spare_bytes,
      {.watermark = Clock::now(), .claimed = std::min(source.open_claims, slots / 2)});
}

/// False if the run was stopped first.
bool await_consumers(Producer& producer, Run& run, const GrabOptions& options) {
  if (options.min_consumers == 0) return true;
  const Clock::time_point deadline = os::deadline_after(options.attach_timeout, Clock::now());
  while (run.going(Clock::now())) {
    run.vouch(run.progress().began = Clock::now());
    if (producer.wait_for_consumers(options.min_consumers, Run::longest_wait) == Status::ok) {
      return true;
    }
    if (Clock::now() >= deadline) {
      throw failure(
          "ring {} had fewer than {} consumer{} after {}: start them, or change --min-consumers or "
          "--attach-timeout",
          in_quotes(options.ring), options.min_consumers, options.min_consumers == 1 ? "" : "s",
          format_duration(options.attach_timeout));
    }
  }
  return false;
}

}  // namespace

GrabResult grab(Source& source, const GrabOptions& options, const std::stop_token& stop,
                const Notices& notices) {
  ring::check_name(options.ring);
  std::optional<FrameProducer> producer;
  try {
    producer.emplace(create_ring(source.info(), options, stop, notices));
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::cancelled) throw;
    return {.end = End::stopped};
  }
  Producer& ring = producer->ring();
  if (options.trace != nullptr) options.trace->follow(ring);
  const std::stop_callback on_stop(stop, [&ring] { ring.interrupt(); });
  Run run(*producer, options.limits, stop, notices);
  run.status().settings = source.info().settings;
  run.show_state(options.min_consumers != 0 ? status::SourceState::waiting_for_consumers
                                            : status::SourceState::running);

  GrabResult result;
  try {
    run.measure(source.info().readings);
    if (await_consumers(ring, run, options)) source.play(run);
    const bool whole =
        run.offered() == options.limits.frames || run.offered() == source.info().frames;
    result.end = run.stopped() && !whole ? End::stopped : End::finished;
  } catch (const Error& error) {
    result.error = error;
  } catch (const std::exception& error) {
    result.error = failure("the source failed ({}): check it and start again", error.what());
  }
  if (result.error) {
    result.end = End::failed;
    ring::reporter_of(ring).log(
        {.severity = ring::Severity::alarm, .kind = "failed", .text = result.error->what()});
  }
  run.finish(result.end);

  result.slots = run.ring().slots;
  result.published = ring.published();
  result.dropped = ring.dropped();
  result.span = run.span();
  result.suspect = run.suspect();
  result.summary = status::record_text(run.summary());
  return result;
}

}  // namespace ringside::grabber
