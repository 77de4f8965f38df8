#include "ui/cameras/models/camera.hpp"

namespace ringside::ui {
namespace {

std::optional<std::string> number_if(bool given, int number) {
  return given ? std::optional(std::to_string(number)) : std::nullopt;
}

QString text_of(const site::Settings& flags, std::string_view flag, const char* otherwise = "") {
  return qt_text(flags.value(flag).value_or(otherwise));
}

}  // namespace

std::optional<std::string> unless_empty(const QString& text) {
  return text.isEmpty() ? std::nullopt : std::optional(text.toStdString());
}

void set_choice(site::Settings& flags, const ConsumerChoice& choice) {
  flags.set("--wait", unless_empty(choice.wait));
  flags.set("--cpu", number_if(choice.cpu >= 0, choice.cpu));
  flags.set("--rt-priority", number_if(choice.priority > 0, choice.priority));
}

ConsumerChoice choice_in(const site::Settings& flags) {
  return {text_of(flags, "--wait"), text_of(flags, "--cpu", "-1").toInt(),
          text_of(flags, "--rt-priority").toInt()};
}

Camera::Camera(QString ring, CameraSettings& own_settings, Launcher& launcher,
               QString regions_folder)
    : name(std::move(ring)),
      settings(own_settings),
      setup(settings, launcher),
      features(name, launcher),
      launcher_(launcher),
      regions_folder_(std::move(regions_folder)),
      base_{.name = name.toStdString()} {
  connect(&setup, &Setup::noticed, this, &Camera::noticed);
  connect(&setup, &Setup::profile_changed, this, [this] {
    screen.tools.apply(setup.profile() != nullptr ? setup.profile()->display
                                                  : profile::DisplaySettings());
  });
  connect(&draft, &RegionsDraft::changed, this, [this] { readings.show(draft, ring_); });
  connect(&draft, &RegionsDraft::edited, this, &Camera::write_regions);
  connect(&draft, &RegionsDraft::refused, this, &Camera::set_regions_problem);
  read_regions();
}

void Camera::follow(const RingStatus& ring) {
  const RingStatus before = std::exchange(ring_, ring);
  if (ring.live && ring.stream && ring.run_id != before.run_id) {
    const profile::Profile* const chosen = setup.profile();
    if (chosen == nullptr || chosen->name != ring.stream->profile)
      setup.choose_profile(qt_text(ring.stream->profile));
  }
  if (before.live && !ring.live) started_with_.reset();
  if (ring.measured && ring.measured != before.measured) {
    settings.regions = ring.measured->file;
    if (std::exchange(measurer_starting_, false) &&
        ring.measured->text != qt_text(draft.regions().text)) {
      put_regions_in_force();
    } else if (!writing_) {
      draft.load(known_text_ = ring.measured->text, ring.measured->file);
    }
  }
  screen.preview.follow(ring);
  readings.show(draft, ring);
  Q_EMIT updated();
}

void Camera::take(const site::Camera& described, bool choices) {
  base_ = described;
  if (!choices) return;
  const site::Settings sync = described.sync.value_or(site::Settings());
  settings = {.source = text_of(described.source, "--source", "pattern"),
              .profile = text_of(described.source, "--profile"),
              .slots = text_of(described.source, "--slots").toInt(),
              .loop = described.source.find("--loop") != nullptr,
              .with_sync = described.sync.has_value(),
              .sync = choice_in(sync),
              .frame_trigger = text_of(described.source, "--frame-trigger"),
              .regions = text_of(sync, "--regions")};
  setup.read_again();
  read_regions();
}

site::Camera Camera::described() const {
  site::Camera camera = base_;
  if (camera.origin == site::Camera::Origin::grabber) {
    camera.source.set("--source", unless_empty(settings.source));
    camera.source.set("--profile", unless_empty(settings.profile));
    camera.source.set("--loop",
                      setup.source_is_file() && settings.loop ? std::optional("") : std::nullopt);
    camera.source.set("--frame-trigger",
                      unless_empty(setup.source_is_camera() ? settings.frame_trigger : ""));
  }
  camera.source.set("--slots", number_if(settings.slots > 0, settings.slots));
  site::Settings sync = base_.sync.value_or(site::Settings());
  set_choice(sync, settings.sync);
  sync.set("--regions", unless_empty(settings.regions));
  camera.sync = sync;
  return camera;
}

CommandLine Camera::start_command() const {
  site::Settings flags = described().source;
  if (base_.origin == site::Camera::Origin::bridge)
    return CommandLine("bridge pull").flag("--to", name).with(flags);
  if (settings.with_sync && flags.find("--min-consumers") == nullptr)
    flags.set("--min-consumers", "1");
  return CommandLine("grab").flag("--ring", name).with(flags);
}

bool Camera::has_sync() const {
  return std::ranges::any_of(ring_.consumers, [](const ConsumerStatus& consumer) {
    return consumer.alive && consumer.role == status::Role::sync && consumer.name != own_measurer;
  });
}

CommandLine Camera::sync_command() const {
  if (has_sync() && lacks_measurer()) return measurer_command();
  site::Settings flags = described().sync.value_or(site::Settings());
  // Two measurers of one file would raise each alarm twice.
  if (ring_.measured) flags.set("--regions", {});
  return CommandLine("sync").flag("--ring", name).with(flags);
}

std::optional<QString> Camera::choices() const {
  const profile::Profile* const chosen = setup.profile();
  if (chosen == nullptr) return start_command().text();
  profile::Profile for_camera = *chosen;
  for_camera.display = {};
  return start_command().text() + qt_text(profile::to_toml(for_camera));
}

}  // namespace ringside::ui
