#pragma once

#include "core/site/site.hpp"
#include "ui/live/models/screen.hpp"
#include "ui/regions/models/readings_table.hpp"
#include "ui/regions/models/regions_draft.hpp"
#include "ui/setup/models/feature_setter.hpp"
#include "ui/setup/models/setup.hpp"

namespace ringside::ui {

/// One ring's source, picture and regions. None of it is shared with another.
class Camera : public QObject {
  Q_OBJECT

 public:
  /// `regions_folder` is for a camera that has no regions file yet.
  Camera(QString ring, CameraSettings& own_settings, Launcher& launcher, QString regions_folder);

  const QString name;
  CameraSettings& settings;
  Setup setup;
  FeatureSetter features;
  Screen screen;
  RegionsDraft draft;
  ReadingsTable readings;

  /// Call with every status of its ring.
  void follow(const RingStatus& ring);
  /// Keeps what the window has no control for. With `choices`, the window's own are replaced too.
  void take(const site::Camera& described, bool choices);
  [[nodiscard]] site::Camera described() const;

  [[nodiscard]] CommandLine start_command() const;
  /// The sync that checks the frames or, once that runs, the one that measures the regions.
  [[nodiscard]] CommandLine sync_command() const;
  [[nodiscard]] bool has_sync() const;
  /// Sync runs, and whatever regions there are have their measurer.
  [[nodiscard]] bool has_every_sync() const { return has_sync() && !lacks_measurer(); }
  /// The run was started here with other choices than today's.
  [[nodiscard]] bool needs_restart() const {
    return ring_.live && started_with_ && started_with_ != choices();
  }
  void note_start() { started_with_ = choices(); }
  /// The choices are now those of the run.
  void forget_start() { started_with_.reset(); }
  /// Why the regions as drawn are not the ones in force. Empty if they are, or if nothing runs.
  [[nodiscard]] const QString& regions_problem() const { return regions_problem_; }

 Q_SIGNALS:
  void updated();
  void noticed(const ringside::ui::Notice& notice);

 private:
  /// It runs beside a sync that has no regions, whose checks a restart would interrupt.
  static constexpr const char* own_measurer = "regions";

  [[nodiscard]] bool lacks_measurer() const {
    return !settings.regions.isEmpty() && !ring_.measured && !measurer_starting_;
  }
  [[nodiscard]] CommandLine measurer_command() const;
  [[nodiscard]] std::optional<QString> choices() const;
  void read_regions();
  void write_regions(const QString& text);
  void put_regions_in_force();
  void set_regions_problem(const QString& sentence);

  Launcher& launcher_;
  QString regions_folder_;
  site::Camera base_;
  RingStatus ring_;
  std::optional<QString> started_with_;
  QString regions_problem_;
  QString known_text_;    ///< Of the regions file, as it was last read or written.
  bool writing_ = false;  ///< Until the file is written and sync has been asked to take it.
  bool measurer_starting_ = false;
  std::optional<QString> to_write_;
};

/// Adds a consumer's wait, core and priority, or removes them.
void set_choice(site::Settings& flags, const ConsumerChoice& choice);
[[nodiscard]] ConsumerChoice choice_in(const site::Settings& flags);
/// Nothing for an empty text.
[[nodiscard]] std::optional<std::string> unless_empty(const QString& text);

}  // namespace ringside::ui
