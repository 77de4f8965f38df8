#pragma once

#include <memory>

#include "ui/cameras/models/camera.hpp"
#include "ui/rings/models/rings.hpp"

namespace ringside::ui {

/// The cameras that have tiles, and the site file that they came from or went to.
class Cameras : public QObject {
  Q_OBJECT

 public:
  Cameras(Settings& settings, Launcher& launcher, Rings& rings, QString regions_folder);

  [[nodiscard]] Camera& front() { return named(rings_.front().name); }
  /// Made at the first mention, and there from then on.
  [[nodiscard]] Camera& named(const QString& name);
  [[nodiscard]] const QStringList& shown() const { return shown_; }
  /// Those that take part in a shot. A camera that is alone always does.
  [[nodiscard]] QStringList chosen();

  // These throw for a name that cannot be a ring's, and for a tile too many.
  /// The first comes to the front, unless the one there is among them.
  void show(const QStringList& names);
  void add(const QString& name);
  /// A ring that has no tile takes the place of a camera that is alone, and joins several unchosen.
  void bring_to_front(const QString& name);
  /// Its processes go on.
  void remove_front();

  /// With `choices`, its cameras and its settings for shots replace the window's.
  void open(const site::Site& site, bool choices);
  [[nodiscard]] site::Site as_site(const QString& file);
  /// Those that `arm` takes from a site.
  [[nodiscard]] site::Settings shot_flags() const;
  /// The site file says all that the window does, so `up` and `down` would do what it shows.
  [[nodiscard]] bool match_site_file();
  void note_saved(const site::Site& site);

 Q_SIGNALS:
  /// Another set of tiles.
  void changed();
  /// The settings for shots were replaced.
  void site_opened();
  void made(ringside::ui::Camera& camera);

 private:
  void follow_rings();

  Settings& settings_;
  Launcher& launcher_;
  Rings& rings_;
  QString regions_folder_;
  std::map<QString, std::unique_ptr<Camera>> cameras_;
  QStringList shown_;
  site::Site base_;
  std::string saved_;
};

}  // namespace ringside::ui
