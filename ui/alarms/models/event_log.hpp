#pragma once

#include <QDateTime>
#include <deque>

#include "ui/rings/models/ring_status.hpp"
#include "ui/shared/models/table_model.hpp"

namespace ringside::ui {

[[nodiscard]] Tone tone_of(ring::Severity severity);

/// What has happened, newest first, and which alarms wait to be acknowledged.
class EventLog : public TableModel {
  Q_OBJECT

 public:
  static constexpr int most_entries = 5000;
  enum ColumnIndex : std::uint8_t { time, level, ring_name, sender, text };

  struct Entry {
    Notice notice;
    QDateTime when;
    int times = 1;  ///< A fault that goes on is one entry, with its latest text.
    bool unacknowledged = false;
    Clock::time_point last{};

    /// "14:02:11   east: the grabber died".
    [[nodiscard]] QString words() const;
  };

  /// `acknowledged` outlives the console, so that the next does not raise the same alarms.
  explicit EventLog(QStringList& acknowledged);

  void add(Notice notice);
  void acknowledge_all();

  /// Those not yet acknowledged, oldest first.
  [[nodiscard]] std::vector<const Entry*> alarms() const;
  /// Oldest first, with times in UTC.
  [[nodiscard]] QByteArray csv() const;

  [[nodiscard]] const Entry& at(int row) const { return entries_.at(row); }
  [[nodiscard]] int rows() const override { return static_cast<int>(entries_.size()); }
  [[nodiscard]] Cell cell(int row, int column) const override;

 Q_SIGNALS:
  void alarms_changed();

 private:
  [[nodiscard]] int row_repeated_by(const Notice& notice) const;
  [[nodiscard]] bool was_acknowledged(const Notice& notice) const;
  void remember_acknowledged(const Entry& entry);
  void fold_consequences();
  void drop_oldest();

  QStringList& acknowledged_;
  std::deque<Entry> entries_;
};

}  // namespace ringside::ui
