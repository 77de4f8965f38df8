#include "ui/shots/views/export_look.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

#include "ui/review/models/pane.hpp"
#include "ui/shared/views/parts.hpp"

namespace ringside::ui {
namespace {

QCheckBox* choice(const QString& text, const QString& tip, bool on) {
  auto* const box = new QCheckBox(text);
  box->setToolTip(tip);
  box->setChecked(on);
  return box;
}

}  // namespace

ExportLook::ExportLook(Pane& pane)
    : rate_(number_box("Video rate", "How fast the video plays", "fps", 0.1, 1000)),
      enlargement_(count_box("Enlargement", "Each pixel becomes so many, each way", 1, 32)),
      pixel_size_(new QLineEdit(pane.pixel_size())),
      hold_(choice("Hold this frame's contrast", "Or else it follows each frame, as on the screen",
                   false)),
      time_(choice("Time", "Each frame's shot time", true)),
      shot_(choice("Shot", "Its number and its camera", true)),
      regions_(choice("Regions",
                      "Their outlines and names. Their calibration gives the colour bar its unit.",
                      true)),
      colour_bar_(choice("Colour bar", "What each colour stands for", false)),
      caveat_(paragraph()) {
  describe(pixel_size_, "Scale bar",
           "What one pixel spans, such as 0.4 mm. Leave it empty for no bar.");
  pixel_size_->setPlaceholderText("a pixel's size, as 0.4 mm");
  rate_->setValue(30);
  const QSize frame = pane.reel->streams.front().place.size();
  enlargement_->setSuffix(" ×");
  enlargement_->setValue(std::max(1, 800 / std::max(frame.width(), frame.height())));
  caveat_->setText(
      "The dark frame, hot pixels, reference image and saturation marks are not exported.");
  QBoxLayout* const column = column_in(this, {}, 8);
  column->addLayout(row_of({rate_, caption("enlarged"), enlargement_}));
  column->addLayout(row_of({time_, shot_, regions_, colour_bar_, nullptr}, 10));
  column->addLayout(row_of({caption("Scale bar"), pixel_size_}));
  column->addWidget(hold_);
  column->addWidget(caveat_);

  connect(rate_, &QDoubleSpinBox::valueChanged, this, &ExportLook::changed);
  connect(enlargement_, &QSpinBox::valueChanged, this, &ExportLook::changed);
  connect(pixel_size_, &QLineEdit::textChanged, this, &ExportLook::changed);
  for (const QCheckBox* const box : findChildren<QCheckBox*>())
    connect(box, &QCheckBox::toggled, this, &ExportLook::changed);
  const auto follow_pane = [this, &pane] { follow(pane); };
  connect(&pane.screen.tools, &PictureTools::changed, this, follow_pane);
  connect(&pane.screen.preview, &Preview::picture_changed, this, follow_pane);
  connect(&pane, &Pane::changed, this, follow_pane);
  follow(pane);
}

void ExportLook::follow(const Pane& pane) {
  const Look& look = pane.screen.tools.look();
  const profile::DisplaySettings& display = pane.screen.tools.display();
  const std::optional<Picture>& picture = pane.screen.preview.picture();
  automatic_ = !look.levels;
  if (picture) position_ = picture->frame->position;
  shown_ = {.levels = automatic_ && picture ? picture->levels : look.levels,
            .colour_map = look.colour_map,
            .gamma = look.gamma,
            .flip_horizontal = display.flip_horizontal,
            .flip_vertical = display.flip_vertical,
            .rotation = display.rotation,
            .label = pane.title(),
            .regions_file = pane.readings.regions_file()};
  caveat_->setVisible(look.dark || look.mark_saturation || !look.hot_pixels.empty() ||
                      !pane.screen.tools.reference().isNull());
  Q_EMIT changed();
}

void ExportLook::start_from(const ExportRequest& last, bool same_recording) {
  rate_->setValue(last.rate_hz);
  time_->setChecked(last.timestamp);
  shot_->setChecked(!last.label.isEmpty());
  colour_bar_->setChecked(last.colour_bar);
  if (!same_recording) return;
  enlargement_->setValue(last.enlargement);
  if (!last.pixel_size.isEmpty()) pixel_size_->setText(last.pixel_size);
}

void ExportLook::add_to(ExportRequest& request, const Tile& stream) {
  // Frames in colour are shown without the map, and `export` would refuse it.
  const bool gray = frame::traits_of(stream.format).channels == 1;
  // The screen's automatic levels are those of the whole picture, which a part does not give.
  const bool can_follow = automatic_ && request.region.isEmpty() && stream.name.isEmpty();
  rate_->setEnabled(request.kind() == files::ExportKind::video);
  hold_->setEnabled(can_follow);
  regions_->setEnabled(!shown_.regions_file.isEmpty());
  colour_bar_->setEnabled(gray);

  request.rate_hz = rate_->value();
  if (!can_follow || hold_->isChecked()) request.levels = shown_.levels;
  if (gray) request.colour_map = shown_.colour_map;
  request.gamma = shown_.gamma;
  request.flip_horizontal = shown_.flip_horizontal;
  request.flip_vertical = shown_.flip_vertical;
  request.rotation = shown_.rotation;
  request.enlargement = enlargement_->value();
  request.timestamp = time_->isChecked();
  if (shot_->isChecked()) request.label = shown_.label;
  if (regions_->isChecked()) request.regions_file = shown_.regions_file;
  request.colour_bar = gray && colour_bar_->isChecked();
  request.pixel_size = pixel_size_->text().trimmed();
}

}  // namespace ringside::ui
