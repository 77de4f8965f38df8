#include "ui/alarms/models/event_log.hpp"

#include "core/status/alarms.hpp"
#include "ui/alarms/models/advice.hpp"

namespace ringside::ui {
namespace {

QString level_text(ring::Severity severity) {
  if (severity == ring::Severity::alarm) return "alarm";
  return severity == ring::Severity::warning ? "warning" : "info";
}

/// An alarm that the ring has dated is told by its time, and any other by its words.
QString key_of(const Notice& notice, bool by_words) {
  const QString whose =
      QString("%1 %2 %3 ").arg(notice.run_id, 0, 16).arg(notice.sender, notice.kind);
  return by_words ? whose + '=' + notice.text : whose + '@';
}

/// Each limit is a fault of its own: "a.max above 9 K" of "frame 7 trips a.max above 9 K, at 12 K".
QString limit_in(const Notice& trip) { return trip.text.section(", at ", 0, 0).section(' ', 3); }

/// What each of a ring's consumers has to say when its source ends badly.
bool follows_from(const Notice& notice, const Notice& cause) {
  const bool source_ended =
      cause.sender == "grab" && (cause.kind == "died" || cause.kind == "failed");
  return source_ended && notice.ring == cause.ring && notice.sender != "grab" &&
         (notice.kind == "end" || notice.kind == "command" || notice.kind == "silence") &&
         (cause.undated || std::chrono::abs(notice.time - cause.time) < std::chrono::seconds(5));
}

}  // namespace

QString EventLog::Entry::words() const {
  return (notice.undated ? "before " : "") + when.toLocalTime().toString("HH:mm:ss   ") +
         (notice.ring.isEmpty() ? "" : notice.ring + ": ") + notice.text;
}

Tone tone_of(ring::Severity severity) {
  if (severity == ring::Severity::alarm) return Tone::alarm;
  return severity == ring::Severity::warning ? Tone::warning : Tone::quiet;
}

EventLog::EventLog(QStringList& acknowledged)
    : TableModel({{"Time", false, "When it first happened, in local time"},
                  {"Level", false, "A NEW ALARM has yet to be acknowledged"},
                  {"Ring", false, "Empty if it concerns no one camera"},
                  {"From", false, "The process that said it, or the operator"},
                  {"Event", false, "A fault that goes on is one row, with a count"}}),
      acknowledged_(acknowledged) {}

void EventLog::add(Notice notice) {
  notice.text = in_window_words(notice.text);
  const bool alarm = notice.severity == ring::Severity::alarm;
  if (const int row = row_repeated_by(notice); row >= 0) {
    // The sum of those held back has no advice, so the last that had some stays.
    if (!status::Alarms::is_sum(notice.text.toStdString())) entries_[row].notice.text = notice.text;
    entries_[row].last = notice.time;
    ++entries_[row].times;
    rows_changed(row, row);
  } else {
    if (rows() == most_entries) drop_oldest();
    const auto ago =
        std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - notice.time);
    beginInsertRows({}, 0, 0);
    entries_.push_front({.notice = notice,
                         .when = QDateTime::currentDateTimeUtc().addMSecs(-ago.count()),
                         .unacknowledged = alarm && !was_acknowledged(notice),
                         .last = notice.time});
    endInsertRows();
  }
  if (!alarm) return;
  fold_consequences();
  Q_EMIT alarms_changed();
}

void EventLog::fold_consequences() {
  const int recent = std::min(rows(), 64);
  for (int cause = 0; cause < recent; ++cause) {
    for (int row = 0; row < recent; ++row) {
      if (!entries_[row].unacknowledged ||
          !follows_from(entries_[row].notice, entries_[cause].notice))
        continue;
      entries_[row].unacknowledged = false;
      rows_changed(row, row);
    }
  }
}

bool EventLog::was_acknowledged(const Notice& notice) const {
  if (notice.run_id == 0) return false;
  if (notice.undated) return acknowledged_.contains(key_of(notice, true));
  const QString key = key_of(notice, false);
  return std::ranges::any_of(acknowledged_, [&](const QString& known) {
    return known.startsWith(key) &&
           notice.time.time_since_epoch().count() <= known.mid(key.size()).toLongLong();
  });
}

void EventLog::remember_acknowledged(const Entry& entry) {
  constexpr qsizetype most = 400;
  if (entry.notice.run_id == 0) return;
  const QString dated = key_of(entry.notice, false);
  const QString worded = key_of(entry.notice, true);
  acknowledged_.removeIf([&](const QString& known) { return known.startsWith(dated.chopped(1)); });
  acknowledged_ << worded << dated + QString::number(entry.last.time_since_epoch().count());
  acknowledged_ = acknowledged_.last(std::min(most, acknowledged_.size()));
}

int EventLog::row_repeated_by(const Notice& notice) const {
  if (notice.severity == ring::Severity::info) return -1;
  const bool is_sum = status::Alarms::is_sum(notice.text.toStdString());
  for (int row = 0; row < rows(); ++row) {
    const Entry& entry = entries_[row];
    const Notice& earlier = entry.notice;
    if (earlier.kind != notice.kind || earlier.sender != notice.sender ||
        earlier.ring != notice.ring)
      continue;
    const Duration since = notice.time - entry.last;
    if (is_sum && earlier.severity == ring::Severity::alarm) return row;
    if (earlier.severity != notice.severity) continue;
    if (notice.severity == ring::Severity::alarm) {
      if (notice.kind == "limit" && limit_in(notice) != limit_in(earlier)) continue;
      return entry.unacknowledged && since < std::chrono::seconds(5) ? row : -1;
    }
    const bool same = earlier.text == notice.text || notice.kind == "late";
    return same && since < std::chrono::minutes(1) ? row : -1;
  }
  return -1;
}

void EventLog::drop_oldest() {
  int row = rows() - 1;
  while (row > 0 && entries_[row].unacknowledged) --row;
  beginRemoveRows({}, row, row);
  entries_.erase(entries_.begin() + row);
  endRemoveRows();
}

void EventLog::acknowledge_all() {
  const std::size_t waiting = alarms().size();
  if (waiting == 0) return;
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
    if (std::exchange(entry->unacknowledged, false)) remember_acknowledged(*entry);
  }
  rows_changed(0, rows() - 1);
  add({.sender = "operator",
       .kind = "acknowledged",
       .text =
           waiting == 1 ? "acknowledged 1 alarm" : QString("acknowledged %1 alarms").arg(waiting)});
  Q_EMIT alarms_changed();
}

std::vector<const EventLog::Entry*> EventLog::alarms() const {
  std::vector<const Entry*> waiting;
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
    if (entry->unacknowledged) waiting.push_back(&*entry);
  }
  std::ranges::stable_sort(waiting, {}, [](const Entry* each) { return each->notice.time; });
  return waiting;
}

QByteArray EventLog::csv() const {
  QString table = "time_utc,level,ring,from,kind,times,event\n";
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
    const Notice& notice = entry->notice;
    const QStringList fields{entry->when.toString(Qt::ISODateWithMs),
                             level_text(notice.severity),
                             csv_field(notice.ring),
                             csv_field(notice.sender),
                             csv_field(notice.kind),
                             QString::number(entry->times),
                             csv_field(notice.text)};
    table += fields.join(',') + '\n';
  }
  return table.toUtf8();
}

TableModel::Cell EventLog::cell(int row, int column) const {
  const Entry& entry = at(row);
  const Notice& notice = entry.notice;
  switch (column) {
    case time: {
      const QDateTime local = entry.when.toLocalTime();
      return {.text = local.toString("HH:mm:ss"), .tip = local.toString("yyyy-MM-dd HH:mm:ss.zzz")};
    }
    case level:
      return {.text = entry.unacknowledged ? "NEW ALARM" : level_text(notice.severity),
              .tone = tone_of(notice.severity)};
    case ring_name:
      return {.text = notice.ring};
    case sender:
      return {.text = notice.sender};
    default:
      return {.text = notice.text + (entry.times > 1 ? QString(" (×%1)").arg(entry.times) : "")};
  }
}

}  // namespace ringside::ui
