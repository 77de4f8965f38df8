#include "core/sync/measuring.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/ring/access.hpp"

namespace ringside::sync {
namespace {

using namespace std::chrono_literals;
using readings::LimitWatch;

/// Long enough for a receiver that looks only now and then.
constexpr Duration fault_hold = 100ms;
constexpr Duration shortest_default_silence = 50ms;

std::vector<status::Limit> limits_of(const readings::Regions& regions) {
  return {regions.limits.begin(), regions.limits.end()};
}

}  // namespace

Measuring::Measuring(MeasuringOptions options) : options_(std::move(options)) {
  const ConsumerOptions& reading = options_.consumer;
  if (!options_.send.empty() &&
      (reading.every != 1 || reading.delivery == Delivery::latest || reading.max_lag != 0 ||
       !reading.group.empty() || !reading.after.empty())) {
    throw bad_input(
        "--send vouches for every frame: leave out --every, --max-lag, --after, --worker-of and "
        "--delivery latest");
  }
  if (options_.load_regions) {
    take_up({std::make_shared<readings::Regions>(options_.load_regions()), nullptr});
  }
  if (options_.send.empty()) return;
  datagrams_.emplace(options_.send, watch_.limits().size(), watch_.tripped());
}

void Measuring::take_up(Loaded loaded) {
  regions_ = std::move(loaded.regions);
  std::shared_ptr<RunMeter> earlier = std::exchange(meter_, std::move(loaded.meter));
  const LimitWatch was = watch_;
  watch_.set_limits(meter_ ? meter_->set().limits : limits_of(*regions_));
  for (std::size_t index = 0; earlier && index < was.limits().size(); ++index) {
    const status::Limit& limit = was.limits()[index];
    if ((was.latched() & LimitWatch::bit(index)) == 0 ||
        std::ranges::count(watch_.limits(), limit) != 0)
      continue;
    note(ring::Severity::warning, "latch",
         fmt::format("{} was latched when it was changed: a new bound keeps the latch until "
                     "`ringside reset`, and a limit that is gone has none",
                     limit.as_tripped().describe()));
  }
  const std::optional<LatchFiles> before =
      std::exchange(latches_, LatchFiles(options_.ring, options_.consumer.name, watch_.limits()));
  if (earlier) before->remove_all_but(*latches_);
  if (earlier) {
    earlier->close_table();  // At once, or the next request would wait for its answer too.
    // Giving its memory back takes a while.
    loader_.run([meter = std::move(earlier)]() mutable { meter.reset(); });
  } else {
    watch_.set_latched(latches_->load(watch_.limits()));
  }
  if (meter_) reloads_seen_ = meter_->table()->header().reloads_asked.load();
  show_trips();
  if (!meter_) return;
  for (const std::string& warning : meter_->warnings())
    note(ring::Severity::warning, "regions", warning);
}

void Measuring::show_trips() {
  try {
    if (meter_) meter_->restate(watch_.limits());
  } catch (const Error& error) {  // The limits matter more than how they are shown.
    note(ring::Severity::warning, "latch",
         fmt::format("a trip may be shown with the wrong bound, as {}", error.what()));
  }
  if (meter_) meter_->table()->header().marks.store(watch_.tripped());
  if (datagrams_) datagrams_->set_tripped(watch_.tripped());
}

std::optional<Duration> Measuring::begin_run(FrameConsumer& frames,
                                             std::optional<Duration> silence) {
  const StreamInfo& stream = frames.stream();
  if (datagrams_ && !silence) {
    if (stream.rate_hz <= 0) {
      throw bad_input(
          "the source has no fixed rate, so --send cannot tell when it has stopped: "
          "give --silence");
    }
    silence = std::max(shortest_default_silence, from_seconds(5 / stream.rate_hz));
  }
  const Run& run =
      run_.emplace(Run{stream, ring::observer_of(frames.ring()), ring::reporter_of(frames.ring()),
                       silence.value_or(shortest_default_silence)});
  if (!regions_) return silence;
  const bool strict = !std::exchange(has_run_, true);
  take_up({regions_, std::make_shared<RunMeter>(options_.fit_regions(*regions_, stream), stream,
                                                run.ring, run.reporter.id(), strict)});
  for (std::size_t index = 0; strict && index < watch_.limits().size(); ++index) {
    if ((watch_.latched() & LimitWatch::bit(index)) == 0) continue;
    note(ring::Severity::warning, "latch",
         fmt::format("{} is still latched: `ringside reset` clears it",
                     watch_.limits()[index].as_tripped().describe()));
  }
  return silence;
}

void Measuring::conclude(const Checked& frame, status::Alarms& alarms) {
  std::span<const double> limited;
  std::uint64_t newly = 0;
  if (frame.measured && meter_) {
    limited = meter_->limited(frame.sequence, frame.published + (run_->silence / 2));
    newly = watch_.see(limited);
    // Before anyone hears of it, so that no restart can take it back.
    if ((newly & watch_.latched()) != 0) store_latches(0, alarms);
  }
  last_.sequence = frame.sequence;
  last_.marks = watch_.tripped();
  if (frame.stamp) {
    last_.frame_id = frame.stamp->id;
    last_.time = frame.stamp->host_time;
  }
  if (datagrams_) {
    const Clock::time_point now = Clock::now();
    if (frame.after_loss || !frame.measured) fault_until_ = now + fault_hold;
    const bool fault = now < fault_until_ || now + run_->lead - last_.time > run_->silence ||
                       std::ranges::any_of(limited, [](double each) { return std::isnan(each); });
    datagrams_->send(last_, fault, limited, run_->silence);
  }
  if (!meter_) return;
  // Before the row, so that an archiver that has the row has the alarm.
  for (; newly != 0; newly &= newly - 1) {
    const auto index = static_cast<std::size_t>(std::countr_zero(newly));
    const status::Limit& limit = watch_.limits()[index];
    ++trips_;
    alarms.raise(status::limit_alarm, {frame.sequence, last_.frame_id, last_.time}, [&] {
      return fmt::format("frame {} trips {}, at {}", last_.frame_id, limit.describe(),
                         status::format_reading(limited[index], limit.unit));
    });
  }
  if (frame.measured) {
    meter_->table()->append(last_, meter_->values());
  } else {
    meter_->table()->pass(frame.sequence + 1);
  }
}

void Measuring::store_latches(std::uint64_t cleared, status::Alarms& alarms) {
  if (const int error = latches_->store(watch_, cleared); error != 0) {
    alarms.raise("latch", {}, [&] {
      return fmt::format("a restart may forget or bring back a latch ({}): check /dev/shm",
                         errno_text(error));
    });
  }
}

void Measuring::keep_house(status::Alarms& alarms) {
  run_->lead = run_->ring.progress().lead;
  if (const Datagrams::Counts counts = datagrams(); counts.refused != refusals_told_) {
    const std::uint64_t count = counts.refused - std::exchange(refusals_told_, counts.refused);
    alarms.raise("send", {}, [&] {
      return fmt::format("{} could not be sent ({}): check the network", counted(count, "datagram"),
                         errno_text(counts.error));
    });
  }
  if (!meter_) return;
  meter_->look_around();
  const ring::Table table = *meter_->table();  // `show_trips` may go on to another.
  const std::uint64_t asked = table.header().marks_to_clear.load();
  watch_.reset(asked);
  store_latches(asked, alarms);
  if (asked != 0) {
    show_trips();
    table.header().marks.store(watch_.tripped());
    table.header().marks_to_clear.fetch_and(~asked);  // The answer, so it comes last.
  }
  follow_reloads();
}

void Measuring::follow_reloads() {
  if (!reloading_.valid()) {
    const std::uint64_t asked = meter_->table()->header().reloads_asked.load();
    if (std::exchange(reloads_seen_, asked) == asked) return;
    reloading_ = loader_.run([this, run = *run_, keys = readings::keys_of(watch_.limits())] {
      auto regions = std::make_shared<readings::Regions>(options_.load_regions());
      if (!options_.send.empty() && readings::keys_of(limits_of(*regions)) != keys) {
        throw bad_input(
            "{} adds, removes or reorders limits, which would change what the datagram's fields "
            "mean: restart sync for that",
            in_quotes(regions->file));
      }
      return Loaded{regions,
                    std::make_shared<RunMeter>(options_.fit_regions(*regions, run.stream),
                                               run.stream, run.ring, run.reporter.id(), true)};
    });
  }
  if (reloading_.wait_for(0s) != std::future_status::ready) return;
  try {
    const bool asked_again = meter_->table()->header().reloads_asked.load() != reloads_seen_;
    take_up(reloading_.get());
    if (asked_again) meter_->table()->header().reloads_asked.fetch_add(1);
    note(ring::Severity::info, reload_event,
         fmt::format("{} is reloaded", in_quotes(regions_->file)));
  } catch (const std::exception&) {
    note(ring::Severity::warning, reload_event,
         fmt::format("the old regions stay in force, as {}", current_error().what()));
  }
}

void Measuring::note(ring::Severity severity, std::string_view kind, std::string text) {
  const ring::Event event{.severity = severity, .kind = std::string(kind), .text = std::move(text)};
  run_->reporter.log(event);
  if (options_.on_note) options_.on_note(event);
}

void Measuring::end_run() {
  if (datagrams_) datagrams_->fall_silent();
  if (reloading_.valid()) std::exchange(reloading_, {}).wait();
  meter_.reset();
  run_.reset();
}

std::vector<std::string> Measuring::tripped() const {
  std::vector<std::string> words;
  for (std::size_t index = 0; index < watch_.limits().size(); ++index) {
    if ((watch_.tripped() & LimitWatch::bit(index)) == 0) continue;
    words.push_back(watch_.limits()[index].as_tripped().describe());
  }
  return words;
}

Datagrams::Counts Measuring::datagrams() const {
  return datagrams_ ? datagrams_->counts() : Datagrams::Counts{};
}

}  // namespace ringside::sync
