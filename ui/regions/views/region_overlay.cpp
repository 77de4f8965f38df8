#include "ui/regions/views/region_overlay.hpp"

#include <QKeyEvent>
#include <QPainter>

#include "ui/live/models/screen.hpp"
#include "ui/live/views/marks.hpp"
#include "ui/regions/models/readings_table.hpp"
#include "ui/shared/views/theme.hpp"

namespace ringside::ui {
namespace {

using Shape = RegionsDraft::Shape;

constexpr QColor plain_ink(0x7F, 0xD6, 0xFF);

QPointF corner_within(QPointF place, const QRectF& box) {
  return {std::clamp(std::round(place.x()), box.left(), box.right()),
          std::clamp(std::round(place.y()), box.top(), box.bottom())};
}

QPolygonF closed(const QPolygonF& corners) { return corners + QPolygonF({corners.front()}); }

void paint_handles(QPainter& painter, const QPolygonF& corners) {
  painter.setPen(Qt::black);
  painter.setBrush(Qt::white);
  for (const QPointF& corner : corners)
    painter.drawRect(QRectF(corner - QPointF(3.5, 3.5), QSizeF(7, 7)));
}

}  // namespace

RegionOverlay::RegionOverlay(ImageView& view, RegionsDraft& draft, const ReadingsTable* readings,
                             bool editable)
    : QObject(&view), view_(view), draft_(draft), readings_(readings), editable_(editable) {
  view.set_overlay(this);
  connect(&draft, &RegionsDraft::changed, this, [this] {
    if (!draft_.awaited()) sketch_.clear();
    if (draft_.awaited()) {
      view_.set_tool(ImageView::Tool::pan);
      view_.setFocus();
    }
    if (view_.tool() == ImageView::Tool::pan)
      view_.setCursor(draft_.awaited() ? Qt::CrossCursor : Qt::ArrowCursor);
    view_.update();
  });
}

QRectF RegionOverlay::plane_box(const QString& plane) const {
  const std::optional<Picture>& picture = view_.preview().picture();
  if (!picture) return {};
  for (const Tile& tile : picture->frame->tiles) {
    if (tile.name == plane || plane.isEmpty()) return tile.place;
  }
  return {};
}

QRectF RegionOverlay::box_of(std::size_t region) const {
  return plane_box(qt_text(draft_.regions().regions[region].plane));
}

QPolygonF RegionOverlay::outline(std::size_t region) const {
  return draft_.corners(region).translated(box_of(region).topLeft());
}

void RegionOverlay::paint(QPainter& painter, const QTransform& to_view) const {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(scaled_font(1, QFont::Medium));
  for (std::size_t region = 0; region < draft_.regions().regions.size(); ++region)
    paint_region(painter, to_view, region);
  if (sketch_.isEmpty()) return;
  const QPointF next = corner_within(pointer_, plane_box(plane_));
  stroke(painter,
         to_view.map(draft_.awaited() == Shape::rectangle ? QPolygonF(QRectF(sketch_.front(), next))
                                                          : closed(sketch_ + QPolygonF({next}))),
         Qt::white);
  paint_handles(painter, to_view.map(sketch_));
}

void RegionOverlay::paint_region(QPainter& painter, const QTransform& to_view,
                                 std::size_t region) const {
  const QPolygonF corners = to_view.map(outline(region));
  if (corners.isEmpty()) return;
  const int row = static_cast<int>(region);
  const bool read = readings_ != nullptr && row < readings_->rows();
  const bool tripped = read && readings_->tripped(row);
  stroke(painter, closed(corners), tripped ? QColor(0xFF, 0x45, 0x45) : plain_ink, tripped ? 3 : 1);

  const QString label =
      (read ? readings_->label(row) : qt_text(draft_.regions().regions[region].name)) +
      (tripped ? " TRIPPED" : "");
  QRect box(corners.boundingRect().topLeft().toPoint(), label_size(painter, label));
  box.translate(0, -box.height() - 4);
  // Only the frame's own part of the view is painted again for each frame.
  const QRect room = to_view.mapRect(box_of(region)).toRect() & view_.rect();
  box.moveTo(std::max(room.left(), std::min(box.left(), room.right() - box.width())),
             std::max(room.top(), box.top()));
  box &= room;
  if (tripped) {
    paint_label(painter, box, label, Theme::fill(Tone::alarm));
  } else {
    paint_label(painter, box, label);
  }
  if (editable_ && draft_.selected() == region) paint_handles(painter, corners);
}

bool RegionOverlay::press(QPointF place, double reach) {
  pointer_ = grabbed_ = place;
  handle_.reset();
  before_.clear();
  if (draft_.awaited()) {
    add_corner(place, reach);
    return true;
  }
  std::optional<std::size_t> hit;
  for (std::size_t region = 0; region < draft_.regions().regions.size(); ++region) {
    if (outline(region).containsPoint(place, Qt::OddEvenFill)) hit = region;
  }
  if (const auto selected = draft_.selected()) {
    const QPolygonF corners = outline(*selected);
    for (qsizetype corner = 0; corner < corners.size(); ++corner) {
      if (QLineF(corners[corner], place).length() <= reach) handle_ = corner;
    }
    if (handle_) hit = selected;
  }
  // The first click only selects, so that panning never moves a region that guards something.
  const bool grabs = editable_ && hit && hit == draft_.selected();
  draft_.select(hit);
  if (grabs) before_ = draft_.corners(*hit);
  return grabs;
}

void RegionOverlay::add_corner(QPointF place, double reach) {
  const std::optional<Picture>& picture = view_.preview().picture();
  if (sketch_.isEmpty() && picture) {
    plane_ = picture->frame->tiles.front().name;
    for (const Tile& tile : picture->frame->tiles) {
      if (QRectF(tile.place).contains(place)) plane_ = tile.name;
    }
  }
  if (sketch_.size() >= 3 && QLineF(sketch_.front(), place).length() <= reach) return finish();
  sketch_ << corner_within(place, plane_box(plane_));
  view_.update();
}

void RegionOverlay::move(QPointF place, bool dragging) {
  pointer_ = place;
  if (!sketch_.isEmpty()) view_.update();
  const std::optional<std::size_t> region = draft_.selected();
  if (!dragging || before_.isEmpty() || !region) return;
  if (!handle_) return shift(*region, place - grabbed_);
  const QRectF box = box_of(*region);
  const QPointF corner = corner_within(place, box) - box.topLeft();
  QPolygonF corners = before_;
  corners[*handle_] = corner;
  const bool is_rectangle = std::holds_alternative<Roi>(draft_.regions().regions[*region].shape);
  draft_.move_to(is_rectangle ? QPolygonF({corner, before_[(*handle_ + 2) % 4]}) : corners);
}

void RegionOverlay::shift(std::size_t region, QPointF by) {
  const QRectF bounds = before_.boundingRect();
  const QSizeF room = (box_of(region).size() - bounds.size()).expandedTo({0, 0});
  draft_.move_to(before_.translated(corner_within(bounds.topLeft() + by, QRectF({}, room)) -
                                    bounds.topLeft()));
}

void RegionOverlay::release(QPointF place) {
  if (draft_.awaited() == Shape::rectangle && !sketch_.isEmpty()) {
    sketch_ << corner_within(place, plane_box(plane_));
    finish();
  } else if (const auto region = draft_.selected();
             region && !before_.isEmpty() && before_ != draft_.corners(*region)) {
    draft_.finish_moving();
  }
}

void RegionOverlay::double_click() {
  if (sketch_.size() >= 3) finish();
}

void RegionOverlay::finish() {
  const QRectF box = plane_box(plane_);
  QPolygonF corners = std::exchange(sketch_, {}).translated(-box.topLeft());
  // From the keyboard: one in the middle, for the arrows to move.
  if (corners.isEmpty())
    corners = QPolygonF(QRectF(QRectF(box.width() / 4, box.height() / 4, box.width() / 2,
                                      box.height() / 2)
                                   .toRect()))
                  .first(4);
  if (corners.boundingRect().isEmpty()) return view_.update();
  const std::optional<Shape> shape = draft_.awaited();
  draft_.await({});
  if (shape == Shape::rectangle) {
    draft_.add_rectangle(corners.boundingRect().toRect(), plane_);
  } else {
    draft_.add_polygon(corners, plane_);
  }
}

bool RegionOverlay::key(const QKeyEvent& key, bool act) {
  const bool is_enter = key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
  if (draft_.awaited() && (is_enter || key.key() == Qt::Key_Escape)) {
    if (act && is_enter) finish();
    if (act && !is_enter) draft_.await({});
    return true;
  }
  const std::optional<std::size_t> region = draft_.selected();
  if (!editable_ || !region || key.key() < Qt::Key_Left || key.key() > Qt::Key_Down ||
      draft_.corners(*region).isEmpty())
    return false;
  if (!act) return true;
  constexpr std::array<QPointF, 4> ways{{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}};
  const QPointF by = view_.tools().orientation().inverted().map(
      ways.at(static_cast<std::size_t>(key.key() - Qt::Key_Left)));
  before_ = draft_.corners(*region);
  if (key.modifiers().testFlag(Qt::ShiftModifier)) {
    handle_ = 2;
    move(outline(*region).value(2) + by, true);
  } else {
    shift(*region, by);
  }
  draft_.finish_moving();
  return true;
}

}  // namespace ringside::ui
