#include "ui/rings/models/rings.hpp"

#include <QTimer>

#include "core/base/units.hpp"
#include "ui/alarms/models/event_log.hpp"

namespace ringside::ui {

Rings::Rings(const QString& front, bool join_any) : front_(front), join_any_(join_any) {
  rings_[front_].status.name = front_;
}

void Rings::poll() {
  const RingWatcher::News news = watcher_.take();
  if (!news.looked) return;
  const std::uint64_t run_in_front = front().run_id;
  for (const RingStatus& status : news.statuses) take_in(status);
  const bool telling = !untold_.empty();
  untold_.insert(untold_.end(), news.notices.begin(), news.notices.end());
  if (!telling) tell_some();
  std::erase_if(rings_, [this](const auto& entry) {
    return entry.first != front_ && !kept_.contains(entry.first) && !entry.second.status.exists;
  });
  if (front().run_id != run_in_front) Q_EMIT front_changed();
  if (!std::exchange(surveyed_, true)) {
    if (join_any_ && !front().exists) join_a_running_ring();
    Q_EMIT surveyed();
  }
  Q_EMIT updated();
}

void Rings::tell_some() {
  // Rings that have run for long bring thousands at once, which must not hold up the window.
  const Clock::time_point enough = Clock::now() + std::chrono::milliseconds(4);
  while (!untold_.empty() && Clock::now() < enough) {
    const Notice notice = std::move(untold_.front());
    untold_.pop_front();
    mark(notice);
    Q_EMIT noticed(notice);
  }
  if (!untold_.empty()) QTimer::singleShot(1, this, &Rings::tell_some);
}

void Rings::bring_to_front(const QString& name) {
  if (name == front_) return;
  front_ = name;
  rings_[name].status.name = name;
  Q_EMIT front_changed();
  Q_EMIT updated();
}

void Rings::keep(const QStringList& names) {
  kept_ = names;
  for (const QString& name : names) rings_[name].status.name = name;
}

void Rings::mark(const Notice& notice) {
  const auto entry = rings_.find(notice.ring);
  // The latency plot shows lateness better than a marker could.
  if (entry == rings_.end() || notice.kind == "late") return;
  const double time = to_seconds(notice.time.time_since_epoch());
  // A fault that goes on has one marker, where it began.
  const bool goes_on = time - std::exchange(entry->second.last_noticed[notice.kind], time) < 6;
  if (goes_on && notice.severity != ring::Severity::info) return;
  entry->second.timeline.mark(
      {.time = time, .tone = tone_of(notice.severity), .text = notice.text});
}

std::vector<const RingStatus*> Rings::all() const {
  std::vector<const RingStatus*> statuses;
  statuses.reserve(rings_.size());
  for (const auto& entry : rings_) statuses.push_back(&entry.second.status);
  return statuses;
}

void Rings::take_in(const RingStatus& status) {
  Entry& entry = rings_[status.name];
  const auto is = [](const RingStatus& ring, status::ArchiveState state) {
    return ring.archive && ring.archive->state == state;
  };
  if (is(entry.status, status::ArchiveState::armed) &&
      is(status, status::ArchiveState::recording)) {
    entry.timeline.mark({.time = status.time, .tone = Tone::recording, .text = "trigger"});
  }
  entry.status = status;
  if (!status.exists) {
    // This status is the last, and would show for ever what was true for a moment.
    std::erase_if(entry.status.consumers, [](const ConsumerStatus& row) { return row.alive; });
    if (status.tone == Tone::alarm) entry.status.detail = frames_text(status.published);
  }
  if (!status.live) return;

  const auto add = [&](Quantity quantity, const QString& owner, double value) {
    entry.timeline.add(quantity, owner, status.time, value);
  };
  add(Quantity::occupancy, {}, status.occupancy * 100);
  add(Quantity::losses, {}, static_cast<double>(status.newly_lost));
  if (status.instant_rate) add(Quantity::rate, {}, *status.instant_rate);
  std::size_t plotted = 0;
  for (const LiveReading& reading : status.readings) {
    const bool limited = std::ranges::any_of(status.limit_states, [&reading](const auto& each) {
      return each.limit.reading == reading.info.name;
    });
    if (!limited && ++plotted > Timeline::most_plain_readings) continue;
    add(Quantity::reading_high, qt_text(reading.info.name), reading.highest);
    add(Quantity::reading_low, qt_text(reading.info.name), reading.lowest);
  }
  for (const ConsumerStatus& consumer : status.consumers) {
    if (!consumer.alive || consumer.role == status::Role::console) continue;
    add(Quantity::lag, consumer.name, static_cast<double>(consumer.lag));
    // An armed archiver's latency is its pre-trigger time, which would dwarf all the others.
    if (!consumer.latencies || consumer.state == ConsumerState::armed) continue;
    add(Quantity::latency_p50, consumer.name, consumer.latencies->p50);
    add(Quantity::latency_p99, consumer.name, consumer.latencies->p99);
    add(Quantity::latency_max, consumer.name, consumer.latencies->max);
  }
}

void Rings::join_a_running_ring() {
  for (const RingStatus* status : all()) {
    if (status->live) {
      bring_to_front(status->name);
      return;
    }
  }
}

}  // namespace ringside::ui
