#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <QSpinBox>

#include "core/picture/colour_map.hpp"
#include "ui/live/models/renderer.hpp"
#include "ui/live/models/screen.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/window/views/panels.hpp"

namespace ringside::ui {
namespace {

/// The histogram, with the two ends of the contrast as handles to drag.
class HistogramView : public QWidget {
 public:
  explicit HistogramView(Screen& screen) : screen_(screen) {
    describe(this, "Histogram", "Pixel values, on a logarithmic scale. Drag to set the contrast.");
    setMinimumHeight(56);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setCursor(Qt::SizeHorCursor);
    setAttribute(Qt::WA_OpaquePaintEvent);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), theme().field);
    const std::optional<Picture>& picture = screen_.preview.picture();
    if (!picture) {
      paint_toned_text(painter, rect(), "No picture", {}, theme().muted, Qt::AlignHCenter);
      return;
    }
    const Spread& spread = *picture->spread;
    const QRect area = bars_area();
    const double tallest =
        std::log1p(*std::max_element(spread.histogram.begin(), spread.histogram.end()));
    const auto edge = [&area](std::size_t bin) {
      return area.left() +
             static_cast<int>(bin * static_cast<std::size_t>(area.width()) / Spread::bins);
    };
    const QColor bar = blend(theme().field, theme().muted, 0.75F);
    for (std::size_t bin = 0; bin < Spread::bins && tallest > 0; ++bin) {
      const int height = qRound(area.height() * std::log1p(spread.histogram[bin]) / tallest);
      painter.fillRect(edge(bin), area.bottom() + 1 - height,
                       std::max(1, edge(bin + 1) - edge(bin)), height, bar);
    }

    const int low = x_of(picture->levels.low, spread);
    const int high = x_of(picture->levels.high, spread);
    painter.drawImage(QRect(low, area.bottom() + 2, high - low + 1, 5),
                      colour_bar(screen_.tools.look().colour_map));
    for (const int x : {low, high}) {
      painter.fillRect(x, area.top(), 1, area.height() + 6, theme().accent);
      painter.fillRect(x - 3, area.top(), 7, 7, theme().accent);
    }
    painter.setFont(scaled_font(0.85));
    const QRect foot(area.left(), area.bottom() + 8, area.width(), height() - area.bottom() - 8);
    paint_toned_text(painter, foot, value_text(spread.axis.low), {}, theme().muted);
    paint_toned_text(painter, foot, value_text(spread.axis.high), {}, theme().muted,
                     Qt::AlignRight);
    if (const double saturated = spread.saturated.value_or(0); saturated > 0) {
      const QString share =
          saturated < 1e-4 ? "under 0.01" : QString::number(saturated * 100, 'f', 2);
      paint_toned_text(painter, foot, share + "% saturated", {}, theme().ink(Tone::warning),
                       Qt::AlignHCenter);
    }
  }

  void mousePressEvent(QMouseEvent* event) override {
    const std::optional<Picture>& picture = screen_.preview.picture();
    if (!picture) return;
    const double middle = (picture->levels.low + picture->levels.high) / 2;
    dragging_low_ = event->pos().x() < x_of(middle, *picture->spread);
    mouseMoveEvent(event);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    const std::optional<Picture>& picture = screen_.preview.picture();
    if (!picture) return;
    const Levels axis = picture->spread->axis;
    const double share = (event->position().x() - bars_area().left()) / bars_area().width();
    double value = axis.low + (std::clamp(share, 0.0, 1.0) * (axis.high - axis.low));
    if (picture->spread->saturated) value = std::round(value);
    Levels levels = screen_.tools.look().levels.value_or(picture->levels);
    (dragging_low_ ? levels.low : levels.high) = value;
    if (levels.low < levels.high) screen_.tools.set_levels(levels);
  }

 private:
  [[nodiscard]] QRect bars_area() const {
    return rect().adjusted(8, 5, -8, -fontMetrics().height() - 7);
  }
  [[nodiscard]] int x_of(double value, const Spread& spread) const {
    const double share = (value - spread.axis.low) / (spread.axis.high - spread.axis.low);
    return bars_area().left() +
           qRound((share > 0 ? std::min(share, 1.0) : 0) * bars_area().width());
  }

  Screen& screen_;
  bool dragging_low_ = false;
};

class ContrastPanel : public QWidget {
 public:
  explicit ContrastPanel(Screen& screen) : screen_(screen), histogram_(new HistogramView(screen)) {
    PictureTools& picture_tools = screen.tools;
    automatic_->setToolTip("Follows the picture, leaving out its darkest and brightest thousandth");
    saturation_->setToolTip("Marks pixels at the format's highest value in magenta");
    map_->setIconSize({26, 10});
    map_->setMinimumWidth(118);
    for (const picture::ColourMap map : picture::colour_maps) {
      const QString name = qt_text(to_string(map));
      map_->addItem(QPixmap::fromImage(colour_bar(name).scaled(52, 20)), name);
    }
    for (QDoubleSpinBox* const box : {low_, high_}) {
      box->setButtonSymbols(QAbstractSpinBox::NoButtons);
      box->setMinimumWidth(50);
      connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
        if (low_->value() < high_->value())
          screen_.tools.set_levels({{low_->value(), high_->value()}});
      });
    }
    QBoxLayout* const column = column_in(this, {6, 0, 8, 4}, 5);
    column->addWidget(histogram_);
    column->addLayout(row_of({automatic_, low_, caption("to"), high_, map_, saturation_}));

    connect(automatic_, &QCheckBox::clicked, this, [this](bool on) {
      const Levels shown{.low = low_->value(), .high = high_->value()};
      screen_.tools.set_levels(on ? std::nullopt : std::optional(shown));
    });
    connect(map_, &QComboBox::textActivated, &picture_tools, &PictureTools::set_colour_map);
    connect(saturation_, &QCheckBox::clicked, &picture_tools, &PictureTools::mark_saturation);
    connect(&picture_tools, &PictureTools::changed, this, [this] { show_look(); });
    connect(&screen.preview, &Preview::picture_changed, this, [this] { show_spread(); });
    show_look();
    show_spread();
  }

 private:
  void show_look() {
    const Look& look = screen_.tools.look();
    automatic_->setChecked(!look.levels);
    map_->setCurrentText(look.colour_map);
    saturation_->setChecked(look.mark_saturation);
  }

  void show_spread() {
    const std::optional<Picture>& picture = screen_.preview.picture();
    const std::shared_ptr<const Spread> spread = picture ? picture->spread : nullptr;
    if (std::exchange(spread_, spread) == spread) return;
    histogram_->update();
    if (!picture) return;
    for (const auto& [box, value] :
         {std::pair{low_, picture->levels.low}, {high_, picture->levels.high}}) {
      const QSignalBlocker quiet(box);
      if (!box->hasFocus() && box->value() != value) box->setValue(value);
    }
  }

  Screen& screen_;
  HistogramView* histogram_;
  QCheckBox* automatic_ = new QCheckBox("Auto");
  QDoubleSpinBox* low_ = number_box("Black level", "The value shown darkest", {}, -1e18, 1e18);
  QDoubleSpinBox* high_ = number_box("White level", "The value shown brightest", {}, -1e18, 1e18);
  QComboBox* map_ = combo_box("Colour map", "For gray frames, and for the raw values of a mosaic");
  QCheckBox* saturation_ = new QCheckBox("Saturation");
  std::shared_ptr<const Spread> spread_;
};

}  // namespace

QWidget* make_contrast_panel(Screen& screen) { return new ContrastPanel(screen); }

}  // namespace ringside::ui
