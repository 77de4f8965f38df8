#include "ui/live/views/marks.hpp"

#include "ui/shared/views/text_line.hpp"

namespace ringside::ui {

void stroke(QPainter& painter, const QPolygonF& points, const QColor& colour, int width) {
  painter.setPen(QPen(QColor(0, 0, 0, 150), width + 2));
  painter.drawPolyline(points);
  painter.setPen(QPen(colour, width));
  painter.drawPolyline(points);
}

QSize label_size(const QPainter& painter, const QString& text) {
  return {painter.fontMetrics().horizontalAdvance(text) + 12, painter.fontMetrics().height() + 2};
}

void paint_label(QPainter& painter, const QRect& box, const QString& text, const QColor& ground) {
  painter.fillRect(box, ground);
  paint_toned_text(painter, box.adjusted(5, 0, 0, 0), text, {}, Qt::white);
}

}  // namespace ringside::ui
