#pragma once

#include <QObject>
#include <QPolygonF>
#include <deque>

#include "core/readings/regions.hpp"

namespace ringside::ui {

/// The regions and limits of one picture, as they are being drawn. A change that a regions file
/// could not hold is refused with its sentence, and changes nothing.
class RegionsDraft : public QObject {
  Q_OBJECT

 public:
  enum class Shape : std::uint8_t { rectangle, polygon };

  /// What the next drag or clicks on the picture are to make.
  [[nodiscard]] std::optional<Shape> awaited() const { return awaited_; }
  void await(std::optional<Shape> shape);

  [[nodiscard]] const readings::Regions& regions() const { return regions_; }
  [[nodiscard]] std::optional<std::size_t> selected() const { return selected_; }
  /// In its plane's pixels. Empty for a mask.
  [[nodiscard]] QPolygonF corners(std::size_t region) const;
  /// The selected region's first limit, or null.
  [[nodiscard]] const status::Limit* limit() const;

  /// Takes a file's text. It does not count as an edit.
  void load(const QString& text, const QString& file);
  void select(std::optional<std::size_t> region);

  void add_rectangle(const QRect& rectangle, const QString& plane);
  void add_polygon(const QPolygonF& corners, const QString& plane);
  [[nodiscard]] bool can_undo() const { return !earlier_.empty(); }
  void undo();

  // These are about the selected region.
  /// While it is dragged; `finish_moving` makes it count. A rectangle takes the corners' bounds.
  void move_to(const QPolygonF& corners);
  void finish_moving();
  void rename(const QString& name);
  void remove();
  /// `limit.reading` is a quantity, such as "max". Nothing removes the limit.
  void set_limit(std::optional<status::Limit> limit);
  void calibrate(double gain, double offset, const QString& unit);

 Q_SIGNALS:
  void changed();
  /// The file's new text; empty once nothing is left to measure.
  void edited(const QString& text);
  void refused(const QString& sentence);

 private:
  void add(readings::Region region);
  bool take(readings::Regions next);

  readings::Regions regions_;
  std::deque<std::string> earlier_;  ///< The text before each of the last edits.
  std::optional<std::size_t> selected_;
  std::optional<Shape> awaited_;
};

/// "inner" of "inner.max".
[[nodiscard]] std::string_view region_of(std::string_view reading);

}  // namespace ringside::ui
