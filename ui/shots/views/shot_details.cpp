#include "ui/shots/views/shot_details.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPlainTextEdit>

#include "ui/live/models/feed.hpp"
#include "ui/live/models/renderer.hpp"
#include "ui/shared/models/background.hpp"
#include "ui/shared/views/parts.hpp"

namespace ringside::ui {
namespace {

constexpr int side = 100;
constexpr int most_across = 2;

QString details_of(const RecordingSummary& summary) {
  const shot::ListedShot& shot = summary.shot;
  QStringList facts{summary.title, summary.time,
                    summary.seconds > 0 ? seconds_text(summary.seconds) : "",
                    size_text(shot.bytes)};
  facts.removeAll("");
  QStringList lines{facts.join(", ")};
  if (summary.tone == Tone::alarm && shot.complete()) lines << "Its pixels say: " + summary.verdict;
  for (const std::string& note : shot.notes) lines << "Note: " + qt_text(note);
  for (const recording::ShotPart& part : shot.parts) {
    lines << qt_text(part.ring.value_or(part.folder.filename().string())) + ": " +
                 qt_text(part.verdict.describe());
  }
  for (const auto& [key, value] : shot.metadata) lines << qt_text(key) + " = " + qt_text(value);
  return lines.join('\n');
}

/// Side by side, or smaller and in rows if there are many.
QImage thumbnails_of(const shot::ListedShot& shot, double scale) {
  std::vector<QImage> each;
  for (const recording::ShotPart& part : shot.parts) {
    if (part.verdict.frames == 0 || each.size() == 8) continue;
    const std::unique_ptr<Feed> feed = open_recording_feed(path_text(part.folder));
    if (std::optional<Capture> frame =
            feed->at(feed->reel()->trigger.value_or(feed->extent().end / 2))) {
      const int shrink = std::max(1, frame->size().height() / qRound(side * scale));
      each.push_back(
          render(std::make_shared<const Capture>(std::move(*frame)), {.shrink = shrink}).image);
    }
  }
  const int count = static_cast<int>(each.size());
  if (count == 0) return {};
  const int rows = count > most_across ? 2 : 1;
  const int columns = (count + rows - 1) / rows;
  const int cell = qRound(side * scale) / rows;
  QImage sheet(columns * cell, rows * cell, QImage::Format_ARGB32_Premultiplied);
  sheet.fill(Qt::transparent);
  QPainter painter(&sheet);
  for (int index = 0; index < count; ++index) {
    painter.drawImage(
        index % columns * cell, index / columns * cell,
        each[index].scaled(cell - 2, cell - 2, Qt::KeepAspectRatio, Qt::SmoothTransformation));
  }
  painter.end();
  sheet.setDevicePixelRatio(scale);
  return sheet;
}

}  // namespace

ShotDetails::ShotDetails() : thumbnails_(new QLabel), text_(new QPlainTextEdit) {
  describe(text_, "Details", "All that is known of the selected shot");
  text_->setReadOnly(true);
  text_->setFrameShape(QFrame::NoFrame);
  text_->setTabChangesFocus(true);
  thumbnails_->setToolTip("Each camera at time zero");
  thumbnails_->setAlignment(Qt::AlignTop);
  setFixedHeight(side);
  setLayout(row_of({thumbnails_, text_}));
}

void ShotDetails::show_shot(const std::shared_ptr<const RecordingSummary>& shot) {
  const auto before = std::exchange(shot_, shot);
  if (before == shot) return;
  text_->setPlainText(shot ? details_of(*shot) : QString());
  if (!before || !shot || before->folder != shot->folder) {
    thumbnails_->setMinimumWidth(shot ? thumbnails_->width() : 0);
    thumbnails_->clear();
    thumbnails_->setAccessibleName({});
  }
  make_thumbnails();
}

void ShotDetails::make_thumbnails() {
  if (!shot_ || std::exchange(making_, true)) return;
  auto sheet = std::make_shared<QImage>();
  in_background(
      this,
      [sheet, shot = shot_, scale = devicePixelRatioF()] {
        *sheet = thumbnails_of(shot->shot, scale);
      },
      [this, sheet, shot = shot_](const QString& /*error, which the verdict tells*/) {
        making_ = false;
        if (shot != shot_) return make_thumbnails();
        thumbnails_->setMinimumWidth(0);
        thumbnails_->setPixmap(QPixmap::fromImage(*sheet));
        if (!sheet->isNull()) thumbnails_->setAccessibleName("Thumbnails of " + shot->title);
      });
}

}  // namespace ringside::ui
