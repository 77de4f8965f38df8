#include "ui/plots/views/chart.hpp"

// QCustomPlot's header uses keywords that the rest of the console does without.
#define signals Q_SIGNALS
#define foreach Q_FOREACH
#include <qcustomplot.h>
#undef foreach
#undef signals

#include <QPdfWriter>
#include <QPicture>

#include "ui/plots/views/legend.hpp"
#include "ui/shared/models/write_file.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/theme.hpp"

namespace ringside::ui {
namespace {

/// Round ticks that carry their unit.
class UnitTicker : public QCPAxisTicker {
 public:
  UnitTicker(Unit unit, bool logarithmic, int count) : unit_(unit), logarithmic_(logarithmic) {
    setTickCount(count);
  }

 protected:
  double getTickStep(const QCPRange& range) override {
    const double rough = range.size() / tickCount();
    if (unit_ == Unit::seconds && rough > 10) {
      return pickClosest(rough, {10, 15, 30, 60, 120, 300, 600, 900, 1800});
    }
    double magnitude = 1;
    const double mantissa = getMantissa(rough, &magnitude);
    const double step = pickClosest(mantissa, {1, 2, 5, 10}) * magnitude;
    return unit_ == Unit::frames || unit_ == Unit::pixels ? std::max(step, 1.0) : step;
  }

  QVector<double> createTickVector(double step, const QCPRange& range) override {
    if (!logarithmic_) return QCPAxisTicker::createTickVector(step, range);
    const int lowest = qFloor(std::log10(range.lower));
    const int highest = qCeil(std::log10(range.upper));
    QVector<double> ticks;
    const int stride = 1 + ((highest - lowest) / (tickCount() + 4));
    for (int power = lowest; power <= highest; power += stride) ticks << std::pow(10, power);
    return ticks;
  }

  int getSubTickCount(double /*step*/) override { return 0; }

  QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                       int /*precision*/) override {
    static const QRegularExpression idle_zeros(R"((\.\d*[1-9])0+(?= )|\.0+(?= ))");
    if (unit_ == Unit::seconds && std::abs(tick) >= 60 && std::fmod(tick, 60) == 0) {
      return QString("%1 min").arg(tick / 60).replace('-', "−");
    }
    if (unit_ == Unit::seconds && std::abs(tick) >= 10)
      return QString("%1 s").arg(tick).replace('-', "−");
    return unit_text(unit_, tick).replace(idle_zeros, "\\1");
  }

 private:
  Unit unit_;
  bool logarithmic_;
};

/// Never wider than a pixel: wider pens draw two hundred times more slowly.
QPen pen_of(const Curve& curve) {
  QColor colour = theme().series(curve.colour);
  if (curve.weight == Curve::Weight::faint) colour = blend(theme().field, colour, 0.42F);
  QPen pen(colour, 1);
  pen.setCosmetic(true);
  if (curve.weight == Curve::Weight::second) pen.setDashPattern({3, 2});
  return pen;
}

/// On a screen of double density it widens its one-pixel pen by drawing again beside it.
class DenseGraph : public QCPGraph {
 public:
  using QCPGraph::QCPGraph;

 protected:
  void drawLinePlot(QCPPainter* painter, const QVector<QPointF>& lines) const override {
    QCPGraph::drawLinePlot(painter, lines);
    const double density = parentPlot()->bufferDevicePixelRatio();
    if (density < 1.5) return;
    for (const QPointF step : {QPointF(1 / density, 0), QPointF(0, 1 / density)}) {
      painter->save();
      painter->translate(step);
      QCPGraph::drawLinePlot(painter, lines);
      painter->restore();
    }
  }
};

void place_line(QCPItemStraightLine* line, bool upright, double at) {
  line->point1->setCoords(upright ? at : 1, upright ? 1 : at);
  line->point2->setCoords(upright ? at : 2, upright ? 2 : at);
}

/// A range that holds the curves of one axis, and `also` unless that is not a number.
QCPRange range_of(const PlotData& plot, std::vector<double> Curve::* values, bool right_axis,
                  bool logarithmic, double also) {
  double least = std::fmin(also, qInf());
  double most = std::fmax(also, -qInf());
  for (const Curve& curve : plot.curves) {
    for (const double value : curve.*values) {
      if (curve.right_axis != right_axis || !std::isfinite(value) || (logarithmic && value <= 0))
        continue;
      least = std::min(least, value);
      most = std::max(most, value);
    }
  }
  if (least > most) return logarithmic ? QCPRange(1e-6, 1e-2) : QCPRange(0, 1);
  if (logarithmic) return {least / 2, most * 2.5};
  const double margin = most > least ? (most - least) * 0.08 : 1;
  return {least == 0 ? -margin / 3 : least - margin, most + margin};
}

}  // namespace

Chart::Chart()
    : plot_(new QCustomPlot),
      legend_(new Legend),
      deadline_(new QCPItemStraightLine(plot_)),
      deadline_label_(new QCPItemText(plot_)),
      hint_(new QCPItemText(plot_)),
      cursor_(new QCPItemStraightLine(plot_)) {
  QBoxLayout* const column = column_in(this, {}, 0);
  column->addWidget(legend_);
  column->addWidget(plot_, 1);
  plot_->setMinimumSize(160, 70);
  plot_->setAccessibleName("Plot");
  plot_->setFocusPolicy(Qt::NoFocus);
  plot_->setPlottingHints(QCP::phFastPolylines | QCP::phCacheLabels);
  plot_->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
  plot_->axisRect()->setRangeDrag(Qt::Horizontal);
  plot_->axisRect()->setRangeZoom(Qt::Horizontal);
  plot_->axisRect()->setMinimumMargins({52, 5, 16, 0});
  // One buffer: nothing here is drawn apart from the rest.
  plot_->layer("overlay")->setMode(QCPLayer::lmLogical);
  plot_->installEventFilter(this);
  hint_->position->setType(QCPItemPosition::ptAxisRectRatio);
  hint_->position->setCoords(0.5, 0.5);
  deadline_label_->setPositionAlignment(Qt::AlignLeft | Qt::AlignBottom);
  deadline_label_->setPadding({4, 0, 4, 0});
  deadline_label_->setLayer("overlay");
  cursor_->setVisible(false);
  cursor_->setAntialiased(false);
  deadline_->setAntialiased(false);
  connect(plot_->xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this,
          [this](const QCPRange& range) {
            if (!setting_range_) Q_EMIT moved({.from = range.lower, .to = range.upper});
          });
  connect(plot_, &QCustomPlot::mouseDoubleClick, this, &Chart::reset_asked);
  const auto pressed = std::make_shared<QPoint>();
  connect(plot_, &QCustomPlot::mousePress, this,
          [pressed](const QMouseEvent* event) { *pressed = event->pos(); });
  connect(plot_, &QCustomPlot::mouseRelease, this, [this, pressed](const QMouseEvent* event) {
    if ((event->pos() - *pressed).manhattanLength() <= 3)
      Q_EMIT clicked(plot_->xAxis->pixelToCoord(event->pos().x()));
  });
}

void Chart::set_playhead(double x) {
  if (playhead_ == nullptr) {
    // On a buffer of its own, so that moving it does not draw the curves again.
    plot_->addLayer("playhead");
    playhead_ = new QCPItemStraightLine(plot_);
    playhead_->setLayer("playhead");
    playhead_->layer()->setMode(QCPLayer::lmBuffered);
    playhead_->setAntialiased(false);
  }
  playhead_->setVisible(!data_.curves.empty());
  playhead_->setPen(QPen(theme().text, 0));
  place_line(playhead_, true, x);
  playhead_->layer()->replot();
}

void Chart::show_plot(PlotData plot, std::optional<Range> range) {
  data_ = std::move(plot);
  setting_range_ = true;
  style_axes();
  set_graphs();
  set_ranges(range);
  setting_range_ = false;
  set_markers();
  read_out();
  plot_->replot(QCustomPlot::rpQueuedRefresh);
}

void Chart::style_axes() {
  const bool any = !data_.curves.empty();
  const bool right = std::any_of(data_.curves.begin(), data_.curves.end(),
                                 [](const Curve& curve) { return curve.right_axis; });
  const QString key =
      data_.hint + QString::number((any ? 4 : 0) + (right ? 2 : 0) + (theme().dark ? 1 : 0));
  if (std::exchange(axes_key_, key) == key) return;

  const QFont font = scaled_font(0.85);
  const auto style = [&](QCPAxis* axis, Unit unit, bool logarithmic, bool visible) {
    axis->setVisible(visible);
    axis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis->setTicker(
        QSharedPointer<UnitTicker>::create(unit, logarithmic, axis == plot_->xAxis ? 5 : 3));
    axis->setBasePen(axis == plot_->xAxis ? QPen(theme().line) : QPen(Qt::NoPen));
    axis->setTickPen(Qt::NoPen);
    axis->setTickLabelFont(font);
    axis->setTickLabelColor(theme().muted);
    axis->setTickLabelPadding(4);
    axis->setPadding(3);
    axis->grid()->setPen(QPen(blend(theme().field, theme().line, 0.5F), 0));
    axis->grid()->setZeroLinePen(Qt::NoPen);
  };
  style(plot_->xAxis, data_.x_unit, data_.log_x, any);
  style(plot_->yAxis, data_.y_unit, data_.log_y, any);
  style(plot_->yAxis2, Unit::frames, false, right);
  plot_->setBackground(theme().field);
  plot_->legend->setBrush(theme().field);
  plot_->legend->setBorderPen(theme().line);
  plot_->legend->setTextColor(theme().text);
  plot_->legend->setFont(font);
  hint_->setVisible(!any);
  hint_->setText(data_.hint);
  hint_->setFont(scaled_font(1));
  hint_->setColor(theme().muted);
  deadline_->setPen(QPen(theme().text, 0, Qt::DashDotLine));
  deadline_label_->setFont(font);
  deadline_label_->setColor(theme().text);
  deadline_label_->setBrush(theme().field);
  cursor_->setPen(QPen(theme().muted, 0));
  legend_->update();
}

void Chart::set_graphs() {
  const auto count = static_cast<int>(data_.curves.size());
  while (plot_->graphCount() > count) plot_->removeGraph(plot_->graphCount() - 1);
  while (plot_->graphCount() < count) new DenseGraph(plot_->xAxis, plot_->yAxis);
  for (int index = 0; index < count; ++index) {
    const Curve& curve = data_.curves[static_cast<std::size_t>(index)];
    // The faint curves are the tallest, and go underneath.
    QCPGraph* const graph = plot_->graph(count - 1 - index);
    graph->setName(curve.name);
    graph->setValueAxis(curve.right_axis ? plot_->yAxis2 : plot_->yAxis);
    graph->setPen(pen_of(curve));
    graph->setLineStyle(curve.weight == Curve::Weight::bars ? QCPGraph::lsImpulse
                                                            : QCPGraph::lsLine);
    graph->setAdaptiveSampling(false);
    graph->setData({curve.x.begin(), curve.x.end()}, {curve.y.begin(), curve.y.end()}, true);
  }
}

void Chart::set_ranges(std::optional<Range> range) {
  const double deadline = data_.deadline.value_or(qQNaN());
  const double x_deadline = data_.log_x ? deadline : qQNaN();
  plot_->xAxis->setRange(range ? QCPRange(range->from, range->to)
                               : range_of(data_, &Curve::x, false, data_.log_x, x_deadline));
  double also = data_.log_x ? qQNaN() : deadline;
  if (!data_.log_y && data_.y_unit != Unit::value) also = 0;
  QCPRange left = range_of(data_, &Curve::y, false, data_.log_y, also);
  QCPRange right = range_of(data_, &Curve::y, true, false, 0);
  // An idle ring must look idle, not fill the plot with its noise.
  if (data_.y_unit == Unit::percent) left.expand(QCPRange(-0.27, 10.8));
  right.expand(QCPRange(-0.27, 10.8));
  right.lower = right.upper * left.lower / left.upper;
  plot_->yAxis->setRange(left);
  plot_->yAxis2->setRange(right);

  const bool shown = data_.deadline && !data_.curves.empty();
  deadline_->setVisible(shown);
  deadline_label_->setVisible(shown);
  if (!data_.deadline) return;
  place_line(deadline_, data_.log_x, *data_.deadline);
  deadline_label_->setText("deadline " + seconds_text(*data_.deadline));
  deadline_label_->position->setCoords(data_.log_x ? *data_.deadline : plot_->xAxis->range().lower,
                                       data_.log_x ? left.upper : *data_.deadline);
  deadline_label_->setPositionAlignment(
      Qt::AlignLeft |
      (data_.log_x || *data_.deadline * 8 > left.upper ? Qt::AlignTop : Qt::AlignBottom));
}

void Chart::set_markers() {
  constexpr std::size_t most = 60;
  const std::size_t count = data_.curves.empty() ? 0 : std::min(data_.markers.size(), most);
  while (markers_.size() < count) {
    markers_.push_back(new QCPItemStraightLine(plot_));
    markers_.back()->setAntialiased(false);
  }
  for (std::size_t index = 0; index < markers_.size(); ++index) {
    markers_[index]->setVisible(index < count);
    if (index >= count) continue;
    const Timeline::Marker& marker = data_.markers[data_.markers.size() - 1 - index];
    place_line(markers_[index], true, marker.time);
    markers_[index]->setPen(QPen(theme().ink(marker.tone), 0,
                                 marker.tone == Tone::alarm ? Qt::SolidLine : Qt::DotLine));
  }
}

void Chart::read_out() {
  std::vector<Legend::Entry> entries;
  const bool pointing = pointer_x_ && !data_.curves.empty();
  const double at = plot_->xAxis->pixelToCoord(pointer_x_.value_or(0));
  const double reach = plot_->xAxis->pixelToCoord(pointer_x_.value_or(0) + 6) - at;
  cursor_->setVisible(pointing);
  place_line(cursor_, true, at);
  if (pointing) {
    entries.push_back({Qt::NoPen, unit_text(data_.x_unit, at)});
    for (const Timeline::Marker& marker : data_.markers) {
      if (std::abs(marker.time - at) < reach / 2) entries.push_back({Qt::NoPen, marker.text});
    }
  }
  for (const Curve& curve : data_.curves) {
    const std::optional<double> value = pointing ? curve.value_near(at, 2 * reach) : std::nullopt;
    entries.push_back({pen_of(curve), value ? unit_text(curve.unit, *value) : curve.name});
  }
  legend_->show_entries(std::move(entries));
}

bool Chart::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::MouseMove && event->type() != QEvent::Leave) return false;
  pointer_x_.reset();
  if (event->type() == QEvent::MouseMove) {
    const QPoint place = static_cast<QMouseEvent*>(event)->pos();
    if (plot_->axisRect()->rect().contains(place)) pointer_x_ = place.x();
  }
  read_out();
  plot_->replot(QCustomPlot::rpQueuedReplot);
  return false;
}

std::function<void()> Chart::saver(const QString& path) {
  constexpr QSize size(1000, 500);
  QPicture drawing;
  {
    QCPPainter painter(&drawing);
    painter.setMode(QCPPainter::pmVectorized);
    plot_->legend->setVisible(true);
    plot_->toPainter(&painter, size.width(), size.height());
    plot_->legend->setVisible(false);
  }
  plot_->replot(QCustomPlot::rpQueuedReplot);
  return [path, drawing, size] {
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    if (path.endsWith(".pdf", Qt::CaseInsensitive)) {
      QPdfWriter page(&file);
      page.setResolution(drawing.logicalDpiX());
      page.setPageSize(QPageSize(QSizeF(size) / drawing.logicalDpiX(), QPageSize::Inch));
      page.setPageMargins({});
      QPainter(&page).drawPicture(0, 0, drawing);
    } else {
      QImage image(size, QImage::Format_RGB32);
      QPainter(&image).drawPicture(0, 0, drawing);
      image.save(&file, "PNG");
    }
    write_file(path, file.data());
  };
}

}  // namespace ringside::ui
