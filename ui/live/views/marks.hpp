#pragma once

#include <QPainter>

// What is drawn on a picture, so that it can be read on any.
namespace ringside::ui {

/// A line through the points, with a dark edge.
void stroke(QPainter& painter, const QPolygonF& points, const QColor& colour, int width = 1);
/// The room that `paint_label` needs in the painter's font.
[[nodiscard]] QSize label_size(const QPainter& painter, const QString& text);
void paint_label(QPainter& painter, const QRect& box, const QString& text,
                 const QColor& ground = QColor(0, 0, 0, 170));

}  // namespace ringside::ui
