#include "ui/regions/models/regions_draft.hpp"

#include <QRegularExpression>
#include <algorithm>

#include "core/base/errors.hpp"
#include "ui/live/models/picture.hpp"
#include "ui/shared/models/wording.hpp"

namespace ringside::ui {
namespace {

std::vector<readings::Point> points_from(const QPolygonF& corners) {
  std::vector<readings::Point> points;
  for (const QPointF& corner : corners)
    points.push_back({std::round(corner.x()), std::round(corner.y())});
  return points;
}

auto first_limit_on(auto& regions, const std::string& name) {
  return std::ranges::find(regions.limits, name,
                           [](const status::Limit& limit) { return region_of(limit.reading); });
}

}  // namespace

std::string_view region_of(std::string_view reading) {
  return reading.substr(0, reading.rfind('.'));
}

QPolygonF RegionsDraft::corners(std::size_t region) const {
  const auto& shape = regions_.regions.at(region).shape;
  QPolygonF corners;
  if (const auto* const roi = std::get_if<Roi>(&shape)) {
    corners = QPolygonF(QRectF(roi->x, roi->y, roi->width, roi->height));
    corners.removeLast();
  } else if (const auto* const points = std::get_if<std::vector<readings::Point>>(&shape)) {
    for (const readings::Point& point : *points) corners << QPointF(point.x, point.y);
  }
  return corners;
}

const status::Limit* RegionsDraft::limit() const {
  if (!selected_) return nullptr;
  const auto found = first_limit_on(regions_, regions_.regions[*selected_].name);
  return found == regions_.limits.end() ? nullptr : &*found;
}

void RegionsDraft::load(const QString& text, const QString& file) {
  if (text.toStdString() == regions_.text) return;
  try {
    regions_ = text.isEmpty() ? readings::Regions()
                              : readings::outline_regions(text.toStdString(), file.toStdString());
  } catch (const Error& error) {
    Q_EMIT refused(qt_text(error.what()));
  }
  select(selected_);
}

void RegionsDraft::undo() {
  if (earlier_.empty()) return;
  const QString text = qt_text(earlier_.back());
  earlier_.pop_back();
  load(text, {});
  Q_EMIT edited(text);
}

void RegionsDraft::await(std::optional<Shape> shape) {
  awaited_ = shape;
  Q_EMIT changed();
}

void RegionsDraft::select(std::optional<std::size_t> region) {
  selected_ = region && *region < regions_.regions.size() ? region : std::nullopt;
  Q_EMIT changed();
}

void RegionsDraft::add_rectangle(const QRect& rectangle, const QString& plane) {
  add({.plane = plane.toStdString(), .shape = roi_of(rectangle)});
}

void RegionsDraft::add_polygon(const QPolygonF& corners, const QString& plane) {
  add({.plane = plane.toStdString(), .shape = points_from(corners)});
}

void RegionsDraft::add(readings::Region region) {
  readings::Regions next = regions_;
  for (int number = 1; region.name.empty() ||
                       std::ranges::count(next.regions, region.name, &readings::Region::name) != 0;
       ++number) {
    region.name = "region" + std::to_string(number);
  }
  next.regions.push_back(std::move(region));
  if (take(std::move(next))) select(regions_.regions.size() - 1);
}

void RegionsDraft::move_to(const QPolygonF& corners) {
  if (!selected_) return;
  auto& shape = regions_.regions[*selected_].shape;
  if (std::holds_alternative<Roi>(shape)) {
    shape = roi_of(corners.boundingRect().toRect());
  } else {
    shape = points_from(corners);
  }
  Q_EMIT changed();
}

void RegionsDraft::finish_moving() {
  if (take(regions_)) return;
  const std::string before = std::exchange(regions_.text, {});
  load(qt_text(before), {});
}

void RegionsDraft::rename(const QString& name) {
  if (!selected_) return;
  readings::Regions next = regions_;
  const std::string old =
      std::exchange(next.regions[*selected_].name, name.trimmed().toStdString());
  for (status::Limit& limit : next.limits) {
    if (region_of(limit.reading) == old)
      limit.reading.replace(0, old.size(), next.regions[*selected_].name);
  }
  take(std::move(next));
}

void RegionsDraft::remove() {
  if (!selected_) return;
  readings::Regions next = regions_;
  const auto region = next.regions.begin() + static_cast<std::ptrdiff_t>(*selected_);
  std::erase_if(next.limits, [&](const status::Limit& limit) {
    return region_of(limit.reading) == region->name;
  });
  next.regions.erase(region);
  selected_.reset();
  take(std::move(next));
}

void RegionsDraft::set_limit(std::optional<status::Limit> limit) {
  if (!selected_) return;
  readings::Regions next = regions_;
  const std::string& name = next.regions[*selected_].name;
  auto place = first_limit_on(next, name);
  if (place != next.limits.end()) place = next.limits.erase(place);
  if (limit) {
    limit->reading = name + '.' + limit->reading;
    next.limits.insert(place, {*limit});
  }
  take(std::move(next));
}

void RegionsDraft::calibrate(double gain, double offset, const QString& unit) {
  readings::Regions next = regions_;
  if (next.calibrations.empty()) next.calibrations.emplace_back();
  readings::Calibration& steps = next.calibrations.front();
  steps.gain = gain == 1 ? std::nullopt : std::optional(gain);
  steps.offset = offset == 0 ? std::nullopt : std::optional(offset);
  steps.unit = unit.trimmed().toStdString();
  take(std::move(next));
}

bool RegionsDraft::take(readings::Regions next) {
  const bool empty = next.regions.empty() && next.limits.empty();
  next.text = empty ? "" : readings::to_toml(next);
  try {
    if (!empty) next = readings::outline_regions(next.text, "draft");
  } catch (const Error& error) {
    // A line of a file that nobody has seen would not help.
    Q_EMIT refused(qt_text(error.what()).remove(QRegularExpression(R"(^draft:\d+: )")));
    return false;
  }
  const bool differs = next.text != regions_.text;
  constexpr std::size_t most_undone = 100;
  if (differs) earlier_.push_back(regions_.text);
  if (earlier_.size() > most_undone) earlier_.pop_front();
  regions_ = std::move(next);
  Q_EMIT changed();
  if (differs) Q_EMIT edited(qt_text(regions_.text));
  return true;
}

}  // namespace ringside::ui
