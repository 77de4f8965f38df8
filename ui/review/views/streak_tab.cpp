#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>

#include "ui/live/models/renderer.hpp"
#include "ui/live/views/marks.hpp"
#include "ui/review/models/pane.hpp"
#include "ui/review/models/streak.hpp"
#include "ui/review/views/review_views.hpp"
#include "ui/shared/models/background.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"

namespace ringside::ui {
namespace {

class StreakView : public QWidget {
 public:
  explicit StreakView(Pane& pane) : pane_(pane) {
    describe(this, "Streak",
             "The line's pixels in each marked frame: time runs to the right, and the line "
             "downwards. Click to go there.");
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    settle_.setSingleShot(true);
    settle_.setInterval(std::chrono::milliseconds(150));
    connect(&settle_, &QTimer::timeout, this, &StreakView::make);
    connect(&pane.screen.tools, &PictureTools::changed, &settle_, qOverload<>(&QTimer::start));
    connect(&pane.screen.preview, &Preview::state_changed, &settle_, qOverload<>(&QTimer::start));
    connect(&pane.screen.preview, &Preview::picture_changed, this, qOverload<>(&QWidget::update));
  }
  StreakView(const StreakView&) = delete;
  StreakView& operator=(const StreakView&) = delete;
  ~StreakView() override { stop_.request_stop(); }

 protected:
  void showEvent(QShowEvent* /*event*/) override { settle_.start(); }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), theme().field);
    const std::optional<Picture>& picture = pane_.screen.preview.picture();
    if (image_.isNull() || !picture)
      return paint_toned_text(painter, rect(), hint_, {}, theme().muted, Qt::AlignHCenter);
    painter.drawImage(rect(), image_);
    const double offset = static_cast<double>(picture->frame->position) -
                          static_cast<double>(streak_.frames.first) + 0.5;
    const int x = qRound(width() * offset / span());
    painter.fillRect(x - 1, 0, 3, height(), QColor(0, 0, 0, 150));
    painter.fillRect(x, 0, 1, height(), Qt::white);
    paint_label(painter, {{}, label_size(painter, hint_)}, hint_);
  }

  void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }

  void mouseMoveEvent(QMouseEvent* event) override {
    if (image_.isNull()) return;
    const double share = std::clamp(event->position().x() / width(), 0.0, 1.0);
    pane_.screen.preview.play(false);
    pane_.screen.preview.seek(streak_.frames.first + static_cast<std::uint64_t>(share * span()));
  }

 private:
  [[nodiscard]] double span() const { return static_cast<double>(streak_.every) * image_.width(); }

  void show_image(const QImage& image, const QString& hint) {
    image_ = image;
    hint_ = hint;
    setAccessibleName("Streak: " + hint);
    update();
  }

  void make() {
    if (!isVisible()) return;
    const Look look = pane_.screen.tools.look();
    const Extent frames = pane_.screen.preview.marks();
    std::exchange(stop_, {}).request_stop();
    if (look.line != line_ || frames != streak_.frames) streak_ = {};
    line_ = look.line;
    if (!look.line)
      return show_image({}, "Press L and drag a line on the picture to see its pixels over time");
    if (!streak_.values) show_image({}, "Reading the frames");
    auto made = std::make_shared<std::pair<Streak, QImage>>(streak_, QImage());
    in_background(
        this,
        [made, look, frames, path = pane_.path, stop = stop_.get_token()] {
          if (!made->first.values) made->first = Streak::of(path, frames, look, stop);
          if (made->first.values)
            made->second = ui::render(made->first.values, {.levels = look.levels,
                                                           .colour_map = look.colour_map,
                                                           .gamma = look.gamma})
                               .image;
        },
        [this, made, frames, stop = stop_.get_token()](const QString& error) {
          if (stop.stop_requested()) return;
          streak_ = made->first;
          const QString some =
              streak_.every > 1 ? QString(", one in %1: mark fewer to see each").arg(streak_.every)
                                : QString();
          show_image(made->second, error.isEmpty() ? "Frames " + count_text(frames.first) + " to " +
                                                         count_text(frames.end - 1) + some
                                                   : error);
        });
  }

  Pane& pane_;
  QTimer settle_;
  std::stop_source stop_;
  std::optional<QLine> line_;
  Streak streak_;
  QImage image_;
  QString hint_;
};

}  // namespace

QWidget* make_streak_tab(Pane& pane) {
  auto* const tab = new QWidget;
  auto* const size = new QLineEdit;
  describe(size, "Pixel size",
           "What one pixel spans in the scene, such as 0.4 mm. It gives distances their unit, and "
           "a movie its scale bar.");
  size->setPlaceholderText("as 0.4 mm");
  size->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  size->setFixedWidth(90);
  auto* const said = new TextLine;
  QBoxLayout* const column = column_in(tab, {0, 4, 0, 0}, 3);
  column->addLayout(row_of({caption("Pixel size"), size, said}));
  column->addWidget(new StreakView(pane), 1);

  const auto refresh = [size, said, &pane] {
    if (size->isModified()) return;
    size->setText(pane.pixel_size());
    const QString distances = pane.distances();
    said->show_text(distances.isEmpty()
                        ? "For a speed, press X and click the same feature in two frames"
                        : distances);
  };
  QObject::connect(size, &QLineEdit::editingFinished, tab, [size, said, &pane] {
    try {
      size->setModified(false);
      pane.set_pixel_size(size->text());
    } catch (const Error& error) {
      size->setModified(true);
      said->show_text(qt_text(error.what()), Tone::warning);
    }
  });
  QObject::connect(&pane, &Pane::changed, tab, refresh);
  QObject::connect(&pane.screen.tools, &PictureTools::changed, tab, refresh);
  refresh();
  return tab;
}

}  // namespace ringside::ui
