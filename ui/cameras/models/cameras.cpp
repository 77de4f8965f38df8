#include "ui/cameras/models/cameras.hpp"

#include <QLocale>

#include "core/base/units.hpp"
#include "core/ring/name.hpp"
#include "ui/cameras/models/most_tiles.hpp"

namespace ringside::ui {

Cameras::Cameras(Settings& settings, Launcher& launcher, Rings& rings, QString regions_folder)
    : settings_(settings),
      launcher_(launcher),
      rings_(rings),
      regions_folder_(std::move(regions_folder)),
      shown_{rings.front().name} {
  connect(&rings, &Rings::front_changed, this, [this] {
    settings_.ring = rings_.front().name;
    if (!shown_.contains(settings_.ring)) show({settings_.ring});
  });
  connect(&rings, &Rings::updated, this, &Cameras::follow_rings);
}

Camera& Cameras::named(const QString& name) {
  std::unique_ptr<Camera>& camera = cameras_[name];
  if (!camera) {
    camera = std::make_unique<Camera>(name, settings_.cameras[name], launcher_, regions_folder_);
    Q_EMIT made(*camera);
  }
  return *camera;
}

QStringList Cameras::chosen() {
  QStringList names = shown_;
  if (names.size() > 1)
    names.removeIf([this](const QString& name) { return !named(name).settings.chosen; });
  return names;
}

void Cameras::show(const QStringList& names) {
  check_tile_count(static_cast<std::size_t>(names.size()));
  for (const QString& name : names) ring::check_name(name.toStdString());
  for (const QString& old : std::exchange(shown_, names)) {
    if (!shown_.contains(old)) named(old).follow({.name = old});
  }
  settings_.tiles = shown_.size() > 1 ? shown_ : QStringList();
  rings_.keep(shown_);
  if (!shown_.contains(rings_.front().name)) rings_.bring_to_front(shown_.front());
  settings_.ring = rings_.front().name;
  Q_EMIT changed();
}

void Cameras::add(const QString& name) {
  if (!shown_.contains(name)) show(shown_ + QStringList{name});
  rings_.bring_to_front(name);
}

void Cameras::bring_to_front(const QString& name) {
  if (!shown_.contains(name) && shown_.size() == 1) return show({name});
  const bool is_new = !shown_.contains(name);
  add(name);
  if (is_new) named(name).settings.chosen = false;
}

void Cameras::remove_front() {
  QStringList rest = shown_;
  rest.removeOne(rings_.front().name);
  if (!rest.isEmpty()) show(rest);
}

void Cameras::follow_rings() {
  for (const QString& name : shown_) named(name).follow(rings_.status(name));
}

void Cameras::open(const site::Site& site, bool choices) {
  QStringList names;
  for (const site::Camera& camera : site.cameras) names << qt_text(camera.name);
  if (choices && !names.isEmpty()) show(names);
  for (const site::Camera& camera : site.cameras) named(qt_text(camera.name)).take(camera, choices);
  base_ = site;
  settings_.site = path_text(site.file);
  if (!choices) return;
  if (site.shots) {
    const site::Settings& flags = site.shots->settings;
    settings_.folder = path_text(site.shots->folder);
    settings_.rearm = site.shots->rearm;
    settings_.pre = to_seconds(site.shots->time("--pre"));
    settings_.post = to_seconds(site.shots->time("--post"));
    settings_.compress = qt_text(flags.value("--compress").value_or("")).remove("none");
    settings_.fire_on = qt_text(flags.value("--trigger").value_or(""));
    settings_.archiver = choice_in(flags);
  }
  note_saved(as_site(settings_.site));
  Q_EMIT site_opened();
}

site::Settings Cameras::shot_flags() const {
  site::Settings flags = base_.shots ? base_.shots->settings : site::Settings();
  flags.set("--pre", seconds_value(settings_.pre));
  // A site may end its shots by a count or a length, which a post of zero would overrule.
  if (settings_.post > 0 || !base_.shots || flags.find("--post") != nullptr)
    flags.set("--post", seconds_value(settings_.post));
  flags.set("--compress", unless_empty(settings_.compress));
  // Several conditions stay as the file has them, until another is chosen here.
  if (flags.value("--trigger") != unless_empty(settings_.fire_on))
    flags.set("--trigger", unless_empty(settings_.fire_on));
  set_choice(flags, settings_.archiver);
  return flags;
}

site::Site Cameras::as_site(const QString& file) {
  site::Site site = base_;
  site.file = path_from(file);
  site.shots = {path_from(settings_.folder), settings_.rearm, shot_flags()};
  site.cameras.clear();
  for (const QString& name : chosen()) {
    site.cameras.push_back(named(name).described());
    if (!named(name).settings.with_sync) site.cameras.back().sync.reset();
  }
  return site;
}

bool Cameras::match_site_file() {
  return !saved_.empty() && as_site(settings_.site).to_toml() == saved_;
}

void Cameras::note_saved(const site::Site& site) {
  settings_.site = path_text(site.file);
  saved_ = site.file.empty() ? "" : site.to_toml();
}

}  // namespace ringside::ui
