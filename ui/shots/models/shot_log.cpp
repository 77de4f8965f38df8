#include "ui/shots/models/shot_log.hpp"

#include <QProcess>
#include <QThreadPool>
#include <algorithm>

#include "ui/shared/models/background.hpp"

namespace ringside::ui {
namespace {

Summaries matching(const Summaries& shots, const QString& search) {
  shot::ShotFilter filter;
  QStringList words;
  for (const QString& word : QProcess::splitCommand(search)) {
    if (word.indexOf('=') > 0) {
      filter.add(word.toStdString());
    } else {
      words << word.toLower();
    }
  }
  Summaries found;
  std::ranges::copy_if(shots, std::back_inserter(found), [&](const auto& each) {
    // "complete" must not find "incomplete", and "12" not every shot of December.
    const auto has = [&each](const QString& word) {
      if (word == "complete" || word == "incomplete")
        return (each->tone == Tone::good) == (word == "complete");
      return each->words.contains(word) || (word.size() > 4 && each->time.contains(word));
    };
    return std::ranges::all_of(words, has) && filter.passes(each->shot);
  });
  return found;
}

bool comes_before(const RecordingSummary& one, const RecordingSummary& other, int column) {
  const auto by = [&](auto key) {
    return std::forward_as_tuple(key(one), one.shot.number, one.title) <
           std::forward_as_tuple(key(other), other.shot.number, other.title);
  };
  using Shot = const RecordingSummary&;
  switch (column) {
    case ShotLog::verdict:
      return by([](Shot shot) { return std::pair(shot.shot.complete(), shot.shot.outcome()); });
    case ShotLog::time:
      return by([](Shot shot) { return shot.shot.utc.value_or(shot.made); });
    case ShotLog::cameras:
      return by([](Shot shot) { return shot.cameras; });
    case ShotLog::length:
      return by([](Shot shot) { return shot.seconds; });
    case ShotLog::size:
      return by([](Shot shot) { return shot.shot.bytes; });
    case ShotLog::note:
      return by([](Shot shot) { return shot.note; });
    default:
      return by([](Shot shot) { return shot.shot.number; });
  }
}

QString in_a_word(const RecordingSummary& summary) {
  if (summary.tone == Tone::good) return "complete";
  if (summary.tone == Tone::recording) return "being written";
  const bool is_empty =
      std::ranges::all_of(summary.shot.parts, [](const recording::ShotPart& part) {
        return part.verdict.outcome() == recording::Outcome::no_recording;
      });
  return is_empty ? "no recording" : "incomplete";
}

}  // namespace

ShotLog::ShotLog(Recordings& recorded)
    : TableModel(
          {{"Shot", false, "Its folder. Click a heading to sort by it."},
           {"Verdict", false,
            "From its index, and complete only if every camera is. Report checks every byte."},
           {"Time zero", false, "Of its trigger, or else its first frame, in local time"},
           {"Cameras", false, "All that were expected"},
           {"Length", true, "From the first frame to the last"},
           {"Size", true, "On the disk, of all cameras"},
           {"Name and notes", false, "Given when it was recorded, or afterwards"}}),
      recorded_(recorded) {
  connect(&recorded, &Recordings::changed, this, &ShotLog::arrange);
  connect(&browsed_, &Recordings::changed, this, &ShotLog::arrange);
  connect(&watcher_, &QTimer::timeout, &browsed_, &Recordings::refresh);
  watcher_.start(std::chrono::seconds(2));
  arrange();
}

void ShotLog::browse(const QString& folder) {
  browsed_.set_folder(folder == recorded_.folder() ? QString() : folder);
}

void ShotLog::search(const QString& text) {
  search_ = text;
  arrange();
}

void ShotLog::sort(int column, Qt::SortOrder order) {
  column_ = column;
  order_ = order;
  arrange();
}

void ShotLog::arrange() {
  arrange_again_ = arranging_;
  if (std::exchange(arranging_, true)) return;
  auto rows = std::make_shared<Summaries>();
  in_background(
      this,
      [rows, shots = source().shots(), search = search_, column = column_, order = order_] {
        *rows = matching(*shots, search);
        std::ranges::sort(*rows, [column](const auto& one, const auto& other) {
          return comes_before(*one, *other, column);
        });
        if (order == Qt::DescendingOrder) std::ranges::reverse(*rows);
      },
      [this, rows](const QString& error) {
        arranging_ = false;
        refusal_ = error;
        take(std::move(*rows));
        Q_EMIT arranged();
        if (arrange_again_) arrange();
      });
}

void ShotLog::take(Summaries rows) {
  const auto same = [](const auto& one, const auto& other) {
    return one == other || one->folder == other->folder;
  };
  const bool reordered = !std::ranges::equal(rows, rows_, same);
  if (reordered) beginResetModel();
  rows_.swap(rows);
  if (reordered) endResetModel();
  for (int row = 0; !reordered && row < std::ssize(rows); ++row) {
    if (rows[row] != rows_[row]) rows_changed(row, row);
  }
  // These may be the last hold on another folder's shots.
  QThreadPool::globalInstance()->start([old = std::move(rows)] {});
}

std::optional<int> ShotLog::row_of(const QString& folder) const {
  const auto found = std::ranges::find(
      rows_, folder, [](const auto& each) -> const QString& { return each->folder; });
  return found == rows_.end() ? std::nullopt
                              : std::optional(static_cast<int>(found - rows_.begin()));
}

TableModel::Cell ShotLog::state() {
  const Recordings& shots = source();
  if (!shots.trouble().isEmpty()) return {sentence_case(shots.trouble()), Tone::alarm};
  if (!refusal_.isEmpty()) return {refusal_, Tone::warning};
  if (!shots.known()) return {"Reading the folder"};
  if (!shots.exists()) {
    return elsewhere() ? Cell{"There is no such folder: choose another", Tone::warning}
                       : Cell{"There is no such folder yet: the next shot makes it"};
  }
  const std::size_t all = shots.shots()->size();
  QString text = (search_.trimmed().isEmpty() ? QString() : count_text(rows_.size()) + " of ") +
                 count_text(all) + (all == 1 ? " shot" : " shots");
  if (shots.unread() > 0) text += ", " + count_text(shots.unread()) + " still to read";
  return {elsewhere() ? text + ". New shots still go to " + recorded_.folder() : text};
}

TableModel::Cell ShotLog::cell(int row, int column) const {
  const RecordingSummary& shot = *at(row);
  switch (column) {
    case title:
      return {.text = shot.title, .tip = shot.folder};
    case verdict:
      return {.text = shot.verdict, .tone = shot.tone, .brief = in_a_word(shot)};
    case time:
      return {.text = shot.time};
    case cameras:
      return {.text = shot.cameras};
    case length:
      return {.text = shot.seconds > 0 ? seconds_text(shot.seconds) : QString()};
    case size:
      return {.text = size_text(shot.shot.bytes)};
    default:
      return {.text = shot.note};
  }
}

}  // namespace ringside::ui
