#pragma once

#include "ui/live/models/screen.hpp"
#include "ui/review/models/pane_readings.hpp"

namespace ringside::ui {

/// One recording or file under review.
class Pane : public QObject {
  Q_OBJECT

 public:
  Pane(Launcher& launcher, QString recording, std::shared_ptr<const Reel> opened);

  const QString path;
  const std::shared_ptr<const Reel> reel;
  Screen screen;
  PaneReadings readings;

  /// "shot 0042, divertor".
  [[nodiscard]] QString title() const;
  [[nodiscard]] bool lies_within(const QString& folder) const {
    return (path + '/').startsWith(folder + '/');
  }
  /// Each frame's place on the clock: its shot time, or its position unless `timed`. Null until
  /// read.
  [[nodiscard]] const std::shared_ptr<const std::vector<double>>& times() const { return times_; }
  [[nodiscard]] bool timed() const { return timed_; }
  /// Of the frame on show.
  [[nodiscard]] std::optional<double> time() const;
  /// Shows the nearest frame.
  void go_to(double time);
  /// False if the time last gone to is outside the recording.
  [[nodiscard]] bool covers_time() const { return covers_time_; }
  void lead() { covers_time_ = true; }

  /// As it was typed or calibrated, such as "0.4 mm". Empty if it is not known.
  [[nodiscard]] const QString& pixel_size() const { return pixel_size_; }
  /// Throws if it is none.
  void set_pixel_size(const QString& text);
  /// The length of the line, and how far and fast the crosshair went between two frames.
  [[nodiscard]] QString distances() const;

 Q_SIGNALS:
  void changed();

 private:
  struct Sighting {
    QPoint place;
    std::shared_ptr<const Capture> frame;
  };

  void follow_crosshair();

  std::shared_ptr<const std::vector<double>> times_;
  bool timed_ = false;
  bool covers_time_ = true;
  QString pixel_size_;
  std::vector<Sighting> sightings_;  ///< The last two.
};

}  // namespace ringside::ui
