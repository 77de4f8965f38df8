#include "ui/live/views/image_view.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/live/models/picture_tools.hpp"
#include "ui/live/models/preview.hpp"
#include "ui/live/views/marks.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"

namespace ringside::ui {
namespace {

QPointF middle_of(QPoint pixel) { return QPointF(pixel) + QPointF(0.5, 0.5); }

}  // namespace

ImageView::ImageView(Preview& preview, PictureTools& picture_tools)
    : preview_(preview), picture_tools_(picture_tools) {
  setAccessibleName("Picture");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(80, 40);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  connect(&preview, &Preview::picture_changed, this, &ImageView::show_picture);
  connect(&picture_tools, &PictureTools::changed, this, &ImageView::view_changed);
}

void ImageView::set_tool(Tool tool) {
  tool_ = tool;
  setCursor(tool == Tool::pan ? Qt::ArrowCursor : Qt::CrossCursor);
  Q_EMIT zoomed();
}

void ImageView::fit() {
  zoom_.reset();
  pan_ = {};
  view_changed();
}

void ImageView::set_zoom(double zoom) { zoom_about(zoom, QRectF(rect()).center()); }

double ImageView::zoom() const {
  if (zoom_ || frame_size_.isEmpty()) return zoom_.value_or(1);
  const QSizeF shown = picture_tools_.orientation().mapRect(QRectF({}, frame_size_)).size();
  return std::min(width() / shown.width(), height() / shown.height()) * devicePixelRatioF();
}

void ImageView::set_stamp(const QString& text, Tone tone) {
  if (std::exchange(stamp_, text) == text) return;
  stamp_tone_ = tone;
  setAccessibleName(text.isEmpty() ? "Picture" : "Picture: " + text);
  update();
}

std::optional<QPoint> ImageView::pointed_pixel() const {
  if (!pointer_ || !QRect({}, frame_size_).contains(pixel_at(*pointer_))) return std::nullopt;
  return pixel_at(*pointer_);
}

void ImageView::show_picture() {
  const std::optional<Picture>& picture = preview_.picture();
  const bool had_picture = std::exchange(had_picture_, picture.has_value());
  if (picture && frame_size_ != picture->frame->size()) {
    frame_size_ = picture->frame->size();
    fit();
  } else if (!picture || !had_picture) {
    update();  // The surround changes its colour too.
  } else {
    update(frame_to_view().mapRect(QRectF({}, frame_size_)).toAlignedRect());
  }
}

void ImageView::view_changed() {
  picture_tools_.set_shrink(std::max(1, static_cast<int>(1 / zoom())));
  update();
  Q_EMIT zoomed();
}

void ImageView::zoom_about(double zoom, QPointF anchor) {
  const QPointF held = frame_to_view().inverted().map(anchor);
  zoom_ = std::clamp(zoom, 1.0 / 64, 128.0);
  pan_ += anchor - frame_to_view().map(held);
  view_changed();
}

QTransform ImageView::frame_to_view() const {
  const double scale = zoom() / devicePixelRatioF();
  const QPointF centre = QRectF(rect()).center() + pan_;
  return QTransform::fromTranslate(-frame_size_.width() / 2.0, -frame_size_.height() / 2.0) *
         picture_tools_.orientation() * QTransform::fromScale(scale, scale) *
         QTransform::fromTranslate(centre.x(), centre.y());
}

QPointF ImageView::place_at(QPointF position) const {
  return frame_to_view().inverted().map(position);
}

bool ImageView::event(QEvent* event) {
  const bool is_key =
      event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
  if (!is_key || overlay_ == nullptr ||
      !overlay_->key(*static_cast<QKeyEvent*>(event), event->type() == QEvent::KeyPress))
    return QWidget::event(event);
  event->accept();
  return true;
}

QPoint ImageView::pixel_at(QPointF position) const {
  const QPointF place = place_at(position);
  return {qFloor(place.x()), qFloor(place.y())};
}

void ImageView::paintEvent(QPaintEvent* event) {
  QPainter painter(this);
  const std::optional<Picture>& picture = preview_.picture();
  // A picture is judged best against near-black, in either theme.
  painter.fillRect(event->rect(), picture ? QColor(0x0A, 0x0C, 0x0F) : theme().field);
  if (!picture) return;

  painter.setTransform(frame_to_view());
  painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom() < 1);
  painter.drawImage(QRectF({}, picture->image.size() * picture->shrink), picture->image);
  if (!picture_tools_.reference().isNull()) {
    painter.setOpacity(picture_tools_.display().reference_opacity);
    painter.drawImage(QRectF({}, frame_size_), picture_tools_.reference());
    painter.setOpacity(1);
  }
  painter.resetTransform();
  paint_overlays(painter);
  if (overlay_ != nullptr) overlay_->paint(painter, frame_to_view());
  paint_names(painter, picture->frame->tiles);
  paint_stamp(painter);
  paint_note(painter);
}

void ImageView::set_note(const QString& note) {
  if (std::exchange(note_, note) != note) update();
}

void ImageView::paint_note(QPainter& painter) const {
  QStringList parts{note_, picture_tools_.reference().isNull() ? "" : "with a reference image"};
  parts.removeAll("");
  if (parts.isEmpty()) return;
  painter.setFont(scaled_font(0.9));
  const QSize size = label_size(painter, parts.join(", "));
  paint_label(painter, {QPoint(0, height() - size.height()), size}, parts.join(", "));
}

void ImageView::paint_overlays(QPainter& painter) const {
  const QTransform to_view = frame_to_view();
  const Look& look = picture_tools_.look();
  if (const auto& cross = picture_tools_.display().crosshair) {
    const QPointF at(cross->x + 0.5, cross->y + 0.5);
    const QColor colour(0x1F, 0xE0, 0xA0);
    stroke(painter, to_view.map(QPolygonF({{at.x(), 0}, QPointF(at.x(), frame_size_.height())})),
           colour);
    stroke(painter, to_view.map(QPolygonF({{0, at.y()}, QPointF(frame_size_.width(), at.y())})),
           colour);
  }
  if (!look.region.isEmpty())
    stroke(painter, to_view.map(QPolygonF(QRectF(look.region))), {0xFF, 0xC1, 0x4D});
  if (look.line) {
    const QColor colour(0x56, 0xC8, 0xFF);
    const QPointF start = to_view.map(middle_of(look.line->p1()));
    painter.setRenderHint(QPainter::Antialiasing);
    stroke(painter, QPolygonF({start, to_view.map(middle_of(look.line->p2()))}), colour);
    painter.setBrush(colour);
    painter.drawEllipse(start, 3, 3);
  }
}

void ImageView::paint_names(QPainter& painter, const std::vector<Tile>& tiles) const {
  painter.setFont(scaled_font(1, QFont::Medium));
  for (const Tile& tile : tiles) {
    if (tile.name.isEmpty()) continue;
    const QRect shown = frame_to_view().mapRect(QRectF(tile.place)).toRect() & rect();
    const QSize wanted = label_size(painter, tile.name);
    const QRect box = QRect(shown.topLeft(), wanted) & shown;
    if (box.height() == wanted.height()) paint_label(painter, box, tile.name);
  }
}

void ImageView::paint_stamp(QPainter& painter) const {
  if (stamp_.isEmpty()) return;
  const bool loud = stamp_tone_ != Tone::quiet;
  painter.setFont(scaled_font(loud && width() > 420 ? 1.7 : 1.1, QFont::Medium));
  const QFontMetrics metrics = painter.fontMetrics();
  QRect box(0, 10,
            std::min(width(), metrics.horizontalAdvance(stamp_) + (metrics.height() * 5 / 4) + 28),
            metrics.height() + 12);
  box.moveLeft((width() - box.width()) / 2);
  // One that stays for good keeps out of the way.
  if (!loud && preview_.mode() == Preview::Mode::review)
    box = QRect(width() - box.width() - 3, 3, box.width(), metrics.height() + 4);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(Theme::fill(stamp_tone_));
  painter.drawRoundedRect(box, 6, 6);
  paint_toned_text(painter, box.adjusted(12, 0, 0, 0), stamp_, stamp_tone_,
                   Theme::text_on_fill(stamp_tone_));
}

void ImageView::resizeEvent(QResizeEvent* /*event*/) { view_changed(); }

void ImageView::wheelEvent(QWheelEvent* event) {
  zoom_about(zoom() * std::exp2(event->angleDelta().y() / 360.0), event->position());
}

void ImageView::mousePressEvent(QMouseEvent* event) {
  pressed_ = event->position();
  pointer_ = pressed_;
  Q_EMIT pressed();
  if (event->button() != Qt::LeftButton) return;
  overlay_drags_ = overlay_ != nullptr && preview_.picture() && tool_ == Tool::pan &&
                   overlay_->press(place_at(pressed_), 7 * devicePixelRatioF() / zoom());
  if (!overlay_drags_) drag_tool(pressed_);
}

void ImageView::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && std::exchange(overlay_drags_, false))
    overlay_->release(place_at(event->position()));
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (overlay_ != nullptr && event->button() == Qt::LeftButton) overlay_->double_click();
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
  const bool left = event->buttons().testFlag(Qt::LeftButton);
  if (overlay_ != nullptr) overlay_->move(place_at(event->position()), overlay_drags_);
  if (event->buttons().testFlag(Qt::MiddleButton) ||
      (left && tool_ == Tool::pan && !overlay_drags_)) {
    zoom_ = zoom();
    pan_ += event->position() - pointer_.value_or(event->position());
    update();
  } else if (left && !overlay_drags_) {
    drag_tool(event->position());
  }
  pointer_ = event->position();
  Q_EMIT pointed();
}

void ImageView::drag_tool(QPointF position) {
  if (!preview_.picture()) return;
  const auto within = [this](QPointF place) {
    const QPoint pixel = pixel_at(place);
    return QPoint(std::clamp(pixel.x(), 0, frame_size_.width() - 1),
                  std::clamp(pixel.y(), 0, frame_size_.height() - 1));
  };
  // A click without a drag removes the region or the line.
  const bool dragged = (position - pressed_).manhattanLength() > 2;
  if (tool_ == Tool::region) {
    picture_tools_.set_region(dragged ? QRect::span(within(pressed_), within(position)) : QRect());
  } else if (tool_ == Tool::line) {
    picture_tools_.set_line(dragged ? std::optional(QLine(within(pressed_), within(position)))
                                    : std::nullopt);
  } else if (tool_ == Tool::crosshair) {
    picture_tools_.set_crosshair(within(position));
  }
}

void ImageView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  Q_EMIT pointed();
}

}  // namespace ringside::ui
