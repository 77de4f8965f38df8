#pragma once

#include <QPointer>
#include <QWidget>

#include "ui/shots/models/export_queue.hpp"

class QCheckBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace ringside::ui {

class Pane;

/// The export dialog's choices for a movie or a still. The rest of the look is the pane's.
class ExportLook : public QWidget {
  Q_OBJECT

 public:
  explicit ExportLook(Pane& pane);

  /// Sizes carry over only within the `same_recording`.
  void start_from(const ExportRequest& last, bool same_recording);
  /// `stream` is the one being exported, and `request` has its destination and region.
  void add_to(ExportRequest& request, const Tile& stream);
  /// Of the frame on show.
  [[nodiscard]] std::uint64_t position() const { return position_; }

 Q_SIGNALS:
  void changed();

 private:
  void follow(const Pane& pane);

  ExportRequest shown_;
  std::uint64_t position_ = 0;
  bool automatic_ = true;
  QDoubleSpinBox* rate_;
  QSpinBox* enlargement_;
  QLineEdit* pixel_size_;
  QCheckBox* hold_;
  QCheckBox* time_;
  QCheckBox* shot_;
  QCheckBox* regions_;
  QCheckBox* colour_bar_;
  QLabel* caveat_;
};

}  // namespace ringside::ui
