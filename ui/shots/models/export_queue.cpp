#include "ui/shots/models/export_queue.hpp"

#include <QFileInfo>
#include <algorithm>

namespace ringside::ui {

files::ExportKind ExportRequest::kind() const {
  const files::Format* const format = files::export_format_of(path_from(destination));
  return format != nullptr ? format->exports : files::ExportKind::none;
}

CommandLine ExportRequest::command() const {
  CommandLine line("export");
  line.argument(stream.isEmpty() ? recording : recording + '/' + stream);
  line.argument(destination).flag("--images", images);
  if (range) line.flag("--range", QString("%1:%2").arg(range->first).arg(range->end));
  if (every > 1) line.number("--every", every);
  if (!region.isEmpty()) {
    line.flag("--roi", QString("%1,%2,%3,%4")
                           .arg(region.x())
                           .arg(region.y())
                           .arg(region.width())
                           .arg(region.height()));
  }
  if (replace) line.toggle("--force");
  if (!is_picture()) return line;
  if (kind() == files::ExportKind::video) line.number("--rate", rate_hz);
  line.flag("--colormap", colour_map);
  line.flag("--contrast", levels ? QString::number(levels->low, 'g', 9) + ':' +
                                       QString::number(levels->high, 'g', 9)
                                 : "each");
  if (gamma != 1) line.number("--gamma", gamma);
  line.flag("--flip", QString(flip_horizontal ? "x" : "") + (flip_vertical ? "y" : ""));
  if (rotation != 0) line.number("--rotate", rotation);
  if (enlargement != 1) line.number("--enlarge", enlargement);
  if (timestamp) line.toggle("--timestamp");
  if (colour_bar) line.toggle("--colorbar");
  line.flag("--label", label).flag("--scale-bar", pixel_size).flag("--regions", regions_file);
  return line;
}

ExportQueue::ExportQueue(Launcher& launcher)
    : TableModel({{"Recording", false, "What is exported"},
                  {"State", false, "Exports run one at a time"},
                  {"Progress", false, "The share of its frames that is written"},
                  {"To", false, "Point at a row for its command"}}),
      launcher_(launcher) {}

void ExportQueue::add(const ExportRequest& request) {
  if (launcher_.view_only()) return;
  last_ = request;
  beginInsertRows({}, 0, 0);
  exports_.insert(exports_.begin(), {.request = request});
  endInsertRows();
  start_next();
}

void ExportQueue::cancel(int row) {
  Export& item = exports_.at(row);
  if (item.over) return;
  if (item.running) job_->cancel();
  item.state = item.running ? "cancelling" : "cancelled";
  item.over = !item.running;
  rows_changed(row, row);
}

void ExportQueue::clear_finished() {
  beginResetModel();
  std::erase_if(exports_, [](const Export& item) { return item.over; });
  endResetModel();
}

int ExportQueue::unfinished() const {
  return static_cast<int>(
      std::count_if(exports_.begin(), exports_.end(), [](auto& item) { return !item.over; }));
}

int ExportQueue::running_row() const {
  int row = rows() - 1;
  while (row >= 0 && !exports_[row].running) --row;
  return row;
}

void ExportQueue::start_next() {
  int row = rows() - 1;
  while (row >= 0 && exports_[row].over) --row;
  if (row < 0 || exports_[row].running) return;

  Export& item = exports_[row];
  item.running = true;
  item.state = "exporting";
  item.tone = Tone::armed;
  rows_changed(row, row);
  job_ = launcher_.run(item.request.command(), {});
  connect(job_, &Job::finished, this, &ExportQueue::finish);
  connect(job_, &Job::progressed, this, [this](const QString& /*what*/, int percent) {
    exports_.at(running_row()).percent = percent;
    rows_changed(running_row(), running_row());
  });
}

void ExportQueue::finish(const Outcome& outcome) {
  const int row = running_row();
  Export& item = exports_.at(row);
  item.running = false;
  item.over = true;
  if (!outcome.error.isEmpty()) {
    item.state = outcome.cancelled ? "cancelled" : "failed: " + outcome.error;
    item.tone = outcome.cancelled ? Tone::quiet : Tone::alarm;
  } else {
    const auto count = [&outcome](const char* key) {
      return static_cast<std::uint64_t>(outcome.result[key].toInteger());
    };
    item.percent = 100;
    item.state = "done, " + frames_text(count("frames")) + ", " + size_text(count("bytes"));
    if (count("lost") != 0) item.state += ", " + count_text(count("lost")) + " lost";
    if (count("corrupt") != 0) item.state += ", " + count_text(count("corrupt")) + " corrupt";
    item.tone = outcome.status == 0 ? Tone::good : Tone::warning;
    Q_EMIT reported("export to " + item.request.destination + ": " + item.state);
  }
  rows_changed(row, row);
  start_next();
}

TableModel::Cell ExportQueue::cell(int row, int column) const {
  const Export& item = exports_.at(row);
  switch (column) {
    case recording:
      return {.text = QFileInfo(item.request.recording).fileName(),
              .tip = item.request.recording + " to " + item.request.destination};
    case state:
      return {.text = item.state, .tone = item.tone};
    case progress:
      return {.text = QString("%1%").arg(item.percent), .progress = item.percent};
    default:
      return {.text = item.request.destination, .tip = item.request.command().text()};
  }
}

}  // namespace ringside::ui
