#include "ui/rings/models/ring_digest.hpp"

#include <QStringList>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/units.hpp"
#include "core/status/sync_status.hpp"
#include "ui/rings/models/remote_host.hpp"

namespace ringside::ui {
namespace {

constexpr double filling_share = 0.8;
constexpr double low_disk_seconds = 60;

QString drop_causes(const Drops& drops) {
  QStringList causes;
  for (std::size_t index = 0; index < Drops::max_causes; ++index) {
    const auto cause = static_cast<DropCause>(index);
    if (drops[cause] != 0) causes << qt_text(to_string(cause)).replace('_', ' ');
  }
  return causes.join(", ");
}

const char* advice_at_death(status::Role role, status::ArchiveState state) {
  if (role != status::Role::archive) return ": start it again";
  if (state == status::ArchiveState::recording || state == status::ArchiveState::flushing)
    return ": its recording ends here, and can still be read";
  return state == status::ArchiveState::armed
             ? " while armed, so no trigger will be recorded: arm again"
             : ": arm or record again";
}

}  // namespace

RingDigest::RingDigest(const ring::RunInfo& run, std::optional<StreamInfo> stream)
    : run_(run), stream_(std::move(stream)) {}

RingStatus RingDigest::digest(const ring::Snapshot& snapshot, std::vector<Notice>& notices) {
  const auto source = status::SourceStatus::of(snapshot.producer);
  status_ = {.name = qt_text(run_.name),
             .run_id = run_.run_id,
             .live = snapshot.end == End::running,
             .exists = true,
             .time = to_seconds(snapshot.taken.time_since_epoch()),
             .stream = stream_,
             .settings = source.settings,
             .limits = source.camera.value_or(status::CameraStatus()).limits,
             .slots = run_.slots,
             .arena_size = run_.arena_size,
             .published = snapshot.published};
  const status::SourceState origin = source.origin_state();
  status_.waiting_for_trigger = status_.live && origin == status::SourceState::waiting_for_trigger;
  if (last_.run_id == 0 && status_.live) {
    notice(ring::Severity::info, qt_text(snapshot.producer.name), "run",
           stream_ ? "running from " + qt_text(stream_->source) : "running");
  }

  measure_flow(snapshot);
  for (const ring::ConsumerSnapshot& consumer : snapshot.consumers) digest_consumer(consumer);
  std::erase_if(consumers_, [&snapshot](const auto& known) {
    return std::none_of(snapshot.consumers.begin(), snapshot.consumers.end(),
                        [&known](const auto& consumer) { return consumer.id == known.first; });
  });
  count_losses(snapshot);
  name_state(snapshot, origin);
  if (status_.stale && !status_.holder.isEmpty() && (!last_.stale || last_.holder.isEmpty())) {
    notice(ring::Severity::alarm, status_.holder, "holding",
           status_.holder +
               " holds the ring, so no frame comes: select it under Consumers, and stop it");
  }
  add_remote_host(source, last_, status_, notices_);
  if (snapshot.end != end_) notice_end(snapshot.end);

  notices.insert(notices.end(), notices_.begin(), notices_.end());
  notices_.clear();
  last_ = status_;
  return status_;
}

void RingDigest::measure_flow(const ring::Snapshot& snapshot) {
  if (snapshot.last_published) {
    const double newest = to_seconds(snapshot.last_published->time_since_epoch());
    status_.age = std::max(0.0, status_.time - newest);
    status_.stale = status_.live && !status_.waiting_for_trigger &&
                    *status_.age > std::max(1.0, run_.rate_hz > 0 ? 3 / run_.rate_hz : 0);

    const auto rate_since = [&](const Progress& then) {
      return static_cast<double>(snapshot.published - then.published) / (newest - then.time);
    };
    if (progress_.empty()) {
      progress_.push_back({.time = newest, .published = snapshot.published});
    } else if (newest > progress_.back().time) {
      status_.instant_rate = rate_since(progress_.back());
      progress_.push_back({.time = newest, .published = snapshot.published});
    }
    while (progress_.size() > 2 && newest - progress_[1].time >= 1) progress_.pop_front();
    if (status_.stale || (status_.waiting_for_trigger && *status_.age > 1)) {
      status_.instant_rate = 0;
    } else if (status_.live && progress_.size() > 1) {
      status_.rate = rate_since(progress_.front());
    }
  }
  const double rate = run_.rate_hz > 0 ? run_.rate_hz : status_.rate;
  if (rate > 0) status_.seconds_held = static_cast<double>(run_.capacity) / rate;
}

void RingDigest::digest_consumer(const ring::ConsumerSnapshot& consumer) {
  const nlohmann::json record = status::status_record_of(consumer);
  ConsumerMemory& memory = consumers_[consumer.id];
  ConsumerStatus row{.id = consumer.id,
                     .name = qt_text(consumer.name),
                     .role = status::role_in(record),
                     .pid = consumer.pid,
                     .alive = consumer.presence == ring::Presence::alive,
                     .delivery = consumer.delivery,
                     .wait = consumer.wait,
                     .lag = consumer.ledger.pending,
                     .missed = consumer.ledger.missed};
  measure_consumer(consumer, memory, row);

  if (row.role == status::Role::archive)
    digest_archiver(status::ArchiveStatus::from(record), memory, row);
  if (row.role == status::Role::sync) {
    const auto sync = status::SyncStatus::from(record);
    status_.corrupt = std::max(status_.corrupt, sync.corrupt);
    if (sync.late != 0) row.show(ConsumerState::late, Tone::warning);
    if (const double own = to_seconds(sync.deadline); sync.deadline != forever && row.alive)
      status_.deadline = std::min(own, status_.deadline.value_or(own));
  }

  // A preview passes frames over by design, and nothing is lost when it goes.
  const bool matters = consumer.delivery != Delivery::latest;
  if (matters && row.missed > memory.missed) {
    notice(ring::Severity::alarm, row.name, "missed",
           row.name + " has missed " + frames_text(row.missed) + ": give the ring more slots");
  }
  if (matters) status_.missed = std::max(status_.missed, row.missed);
  if (matters && row.missed != 0 && row.is_untroubled())
    row.show(ConsumerState::missed, Tone::warning);
  if (consumer.demoted) row.show(ConsumerState::stalled, Tone::warning);

  if (matters && row.alive) {
    const double share = std::min(
        1.0, static_cast<double>(row.lag) / static_cast<double>(std::max(run_.capacity, 1UL)));
    // An armed archiver stays behind on purpose.
    const bool fills =
        consumer.charged > memory.charged ||
        (share >= filling_share && memory.archive_state != status::ArchiveState::armed);
    if (fills && (share >= status_.occupancy || status_.holder.isEmpty())) {
      status_.holder = row.name;
    }
    if (fills && row.is_untroubled())
      row.show(consumer.holds ? ConsumerState::holding : ConsumerState::behind, Tone::warning);
    status_.occupancy = std::max(status_.occupancy, share);
  }

  if (consumer.presence == ring::Presence::left && row.state != ConsumerState::failed)
    row.show(ConsumerState::left, Tone::quiet);
  if (consumer.presence == ring::Presence::dead)
    row.show(ConsumerState::died, matters ? Tone::alarm : Tone::quiet);
  if (consumer.presence == ring::Presence::dead && memory.presence != consumer.presence &&
      matters) {
    notice(ring::Severity::alarm, row.name, "died",
           row.name + QString(" (pid %1) died").arg(row.pid) +
               advice_at_death(row.role, memory.archive_state));
  }
  memory.presence = consumer.presence;
  memory.missed = row.missed;
  memory.charged = consumer.charged;
  status_.consumers.push_back(std::move(row));
}

void RingDigest::measure_consumer(const ring::ConsumerSnapshot& consumer, ConsumerMemory& memory,
                                  ConsumerStatus& row) const {
  if (!row.alive && memory.presence == consumer.presence) {
    row.distribution = memory.previous;
    return;
  }
  row.distribution = std::make_shared<const ring::Histogram>(consumer.latency);
  if (memory.previous) {
    if (const ring::Histogram fresh = consumer.latency.since(*memory.previous);
        fresh.total() != 0) {
      row.latencies = {.p50 = to_seconds(fresh.quantile(0.5)),
                       .p99 = to_seconds(fresh.quantile(0.99)),
                       .max = to_seconds(fresh.max)};
    }
  }
  const double elapsed = status_.time - memory.second_time;
  if (memory.previous && elapsed >= 1) {
    const ring::Histogram second = consumer.latency.since(*memory.second_start);
    if (second.total() != 0) memory.p99 = to_seconds(second.quantile(0.99));
    if (consumer.cpu_time && memory.second_cpu) {
      memory.cpu = to_seconds(*consumer.cpu_time - *memory.second_cpu) / elapsed;
    }
  }
  if (!memory.previous || elapsed >= 1) {
    memory.second_start = row.distribution;
    memory.second_time = status_.time;
    memory.second_cpu = consumer.cpu_time;
  }
  memory.previous = row.distribution;
  if (row.alive) {
    row.p99 = memory.p99;
    row.cpu = memory.cpu;
  }
}

void RingDigest::digest_archiver(const status::ArchiveStatus& archive, ConsumerMemory& memory,
                                 ConsumerStatus& row) {
  const bool changed = std::exchange(memory.archive_state, archive.state) != archive.state;
  row.show(look_of(archive.state).state, look_of(archive.state).tone);
  if (changed && archive.state == status::ArchiveState::failed) {
    notice(ring::Severity::alarm, row.name, "failed", qt_text(archive.error));
  }
  if (changed) memory.state_since = status_.time;
  if (!row.alive || !row.is_at_work()) return;

  const bool armed = archive.state == status::ArchiveState::armed;
  if (!armed && archive.disk_seconds_left.value_or(low_disk_seconds) < low_disk_seconds &&
      !std::exchange(memory.disk_low, true)) {
    notice(ring::Severity::warning, row.name, "disk", "the disk is full in less than a minute");
  }
  const bool hung = archive.is_hung(Clock::time_point(from_seconds(status_.time)));
  if (hung) row.show(ConsumerState::stalled, Tone::alarm);
  if (std::exchange(memory.hung, hung) != hung && hung) {
    notice(ring::Severity::alarm, row.name, "hung",
           row.name +
               " is armed but does not answer, so it may miss the shot: stop it under "
               "Consumers and arm again, or use “Save last”");
  }
  if (!status_.archive || status_.archive->state == status::ArchiveState::flushing)
    status_.archive =
        ArchiverAtWork{archive, row.id, row.name, hung,
                       run_.rate_hz > 0 ? static_cast<double>(archive.written) / run_.rate_hz
                                        : status_.time - memory.state_since};
}

void RingDigest::count_losses(const ring::Snapshot& snapshot) {
  status_.dropped = snapshot.dropped.total();
  // A consumer's place may be given to another; what it lost stays lost.
  status_.missed = std::max(status_.missed, last_.missed);
  status_.corrupt = std::max(status_.corrupt, last_.corrupt);
  if (last_.run_id != 0)
    status_.newly_lost = status_.lost() - std::min(status_.lost(), last_.lost());
  if (status_.dropped > last_.dropped) {
    notice(ring::Severity::alarm, qt_text(snapshot.producer.name), "dropped",
           "the source has dropped " + frames_text(status_.dropped) + " (" +
               drop_causes(snapshot.dropped) + ")" +
               (status_.holder.isEmpty() ? "" : ": " + status_.holder + " holds the ring"));
  }
}

void RingDigest::name_state(const ring::Snapshot& snapshot, status::SourceState origin) {
  const std::optional<ArchiverAtWork>& archive = status_.archive;
  const QString shot =
      archive && archive->shot ? shot_text(static_cast<qint64>(*archive->shot)) : "";
  const QString archiving =
      archive ? (qt_text(to_string(archive->state)) + ' ' + shot).trimmed() : "";

  if (snapshot.end == End::producer_lost) {
    status_.show(RingState::grabber_lost, Tone::alarm, "its last frames can be saved");
  } else if (snapshot.end == End::failed) {
    status_.show(RingState::failed, Tone::alarm, frames_text(status_.published));
  } else if (status_.live && origin == status::SourceState::disconnected) {
    status_.show(RingState::no_camera, Tone::alarm, archiving);
  } else if (archive && archive->hung) {
    status_.show(RingState::archiver_hung, Tone::alarm, archiving);
  } else if (status_.stale) {
    status_.show(RingState::stale, Tone::warning,
                 archive ? archiving : "no frame for " + seconds_text(status_.age.value_or(0)));
  } else if (archive) {
    status_.show(look_of(archive->state).ring, look_of(archive->state).tone, shot);
    if (archive->state != status::ArchiveState::armed) {
      status_.progress = {QString("%1 s").arg(std::floor(archive->recorded), 0, 'f', 0),
                          size_text(archive->bytes)};
    }
  } else if (!status_.live) {
    status_.show(snapshot.end == End::stopped ? RingState::stopped : RingState::finished,
                 Tone::quiet, frames_text(status_.published));
  } else if (status_.waiting_for_trigger) {
    status_.show(RingState::waiting, Tone::armed, "for the camera's trigger");
  } else if (origin == status::SourceState::waiting_for_consumers) {
    status_.show(RingState::waiting, Tone::armed, "for consumers");
  } else if (status_.published == 0) {
    status_.show(RingState::waiting, Tone::armed, "for the first frame");
  } else {
    status_.show(RingState::running, Tone::good, "not recording");
  }
}

void RingDigest::notice_end(End end) {
  end_ = end;
  const QString after = " after " + frames_text(status_.published);
  if (end == End::producer_lost) {
    notice(ring::Severity::alarm, "grab", "died",
           "the grabber died" + after + ": save what the ring holds, or start again");
  } else if (end == End::failed) {
    notice(ring::Severity::alarm, "grab", "failed", "the run failed" + after);
  } else {
    notice(ring::Severity::info, "grab", "run", qt_text(to_string(end)) + after);
  }
}

void RingDigest::notice(ring::Severity severity, const QString& sender, const char* kind,
                        const QString& text) {
  notices_.push_back({.severity = severity,
                      .ring = status_.name,
                      .sender = sender,
                      .kind = kind,
                      .text = text,
                      .run_id = run_.run_id,
                      .undated = last_.run_id == 0});
}

}  // namespace ringside::ui
