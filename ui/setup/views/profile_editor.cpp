#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QPushButton>
#include <QSpinBox>

#include "core/base/units.hpp"
#include "core/frame/pixels.hpp"
#include "core/frame/stream.hpp"
#include "core/status/camera_features.hpp"
#include "ui/shared/models/background.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/dialogs.hpp"

namespace ringside::ui {
namespace {

/// Edits the common keys of a profile, and keeps all the others. A box at its lowest value leaves
/// its key to the source.
class ProfileEditor : public Dialog {
 public:
  ProfileEditor(Session& session, Camera& camera, QWidget* parent)
      : Dialog(parent, "Edit the profile"), session_(session), camera_(camera) {
    setMinimumWidth(420);
    if (const profile::Profile* const chosen = camera.setup.profile()) profile_ = *chosen;
    describe(name_, "Profile name", "A new name makes a new profile of your own");
    describe(description_, "Description", "Shown in the list of profiles");
    format_->addItem("as the source is");
    for (const frame::FormatTraits& traits : frame::all_formats())
      format_->addItem(qt_text(traits.name));
    for (QAbstractSpinBox* const box :
         std::array<QAbstractSpinBox*, 7>{width_, height_, left_, top_, rate_, exposure_, gain_}) {
      box->setSpecialValueText("as it is");
    }
    show_profile();
    take_live_values();

    QPushButton* const save = push_button("Save profile", {}, [this] { save_profile(); });
    set_tone(save, Tone::armed);
    save->setDefault(true);
    QFormLayout* const form = lay_out_form();
    form->addRow(caption("Name"), name_);
    form->addRow(caption("Description"), description_);
    form->addRow(caption("Region"), row_of({width_, caption("×"), height_}));
    form->addRow(caption("Offset"), row_of({left_, caption(", "), top_}));
    form->addRow(
        QString(),
        row_of({push_button("Use the drawn area",
                            "The area selected on the picture (R), or else the selected region",
                            [this] { use_area(); }),
                nullptr}));
    form->addRow(caption("Format"), format_);
    form->addRow(caption("Rate"), row_of({rate_}));
    form->addRow(caption("Exposure"), row_of({exposure_, caption("Gain"), gain_}));
    form->addRow(message_);
    form->addRow(row_of({nullptr, closer("Cancel"), save}));
    const auto warn = [this] { warn_of_replacing(); };
    connect(name_, &QLineEdit::textChanged, this, warn);
    warn();
  }

 private:
  void show_profile() {
    const QString name = qt_text(profile_.name);
    name_->setText(profile_.file.empty() ? "my-" + (name.isEmpty() ? "camera" : name) : name);
    description_->setText(qt_text(profile_.description));
    description_->setCursorPosition(0);
    for (const auto& [box, value] : pixel_boxes(profile_)) {
      box->setSuffix(" px");
      box->setValue(*value ? static_cast<int>(**value) : box->minimum());
    }
    if (profile_.format) format_->setCurrentText(qt_text(to_string(*profile_.format)));
    rate_->setValue(profile_.rate_hz.value_or(0));
    exposure_->setValue(to_seconds(profile_.exposure.value_or(Duration())) * 1e6);
    gain_->setValue(profile_.gain.value_or(gain_->minimum()));
  }

  /// What a running camera has now, and what it can have, overrule what the profile asked for.
  void take_live_values() {
    const RingStatus& ring = session_.rings.front();
    if (!ring.live || ring.limits.empty()) return;
    for (const auto& [box, name] :
         {std::pair{exposure_, "ExposureTime"}, {gain_, "Gain"}, {rate_, "AcquisitionFrameRate"}}) {
      if (const auto now = ring.settings.find(name); now != ring.settings.end())
        box->setValue(qt_text(now->second).toDouble());
    }
    const auto features = std::make_shared<std::vector<status::CameraFeature>>();
    in_background(
        this,
        [features, name = ring.name] {
          *features = status::camera_features(ring::Observer::open(name.toStdString()));
        },
        [this, features](const QString& /*error*/) {
          for (const status::CameraFeature& feature : *features) {
            if (feature.module == "camera" && feature.value) live_[feature.name] = feature;
          }
        });
  }

  [[nodiscard]] int live_number(const char* name) const {
    const auto found = live_.find(name);
    return found == live_.end() ? 0 : qt_text(found->second.value.value_or("")).toInt();
  }

  /// The next value down that the camera has for that feature.
  [[nodiscard]] int on_step(const char* name, int value) const {
    const auto found = live_.find(name);
    if (found == live_.end() || !found->second.limits) return value;
    const auto least = static_cast<int>(found->second.limits.value_or(std::pair(0.0, 0.0)).first);
    const int step = std::max(1, static_cast<int>(found->second.step.value_or(1)));
    return least + (std::max(0, value - least) / step * step);
  }

  void use_area() {
    QRect area = camera_.screen.tools.look().region;
    if (const auto region = camera_.draft.selected(); area.isEmpty() && region)
      area = camera_.draft.corners(*region).boundingRect().toRect();
    if (area.isEmpty())
      return message_->setText("Select an area on the picture first: press R, and drag.");
    width_->setValue(on_step("Width", area.width()));
    height_->setValue(on_step("Height", area.height()));
    left_->setValue(on_step("OffsetX", live_number("OffsetX") + area.x()));
    top_->setValue(on_step("OffsetY", live_number("OffsetY") + area.y()));
  }

  /// Why the running camera could not have this region. Empty if it could, or if that is not known.
  [[nodiscard]] QString misfit() const {
    for (const auto& [size, offset, name, offset_name] :
         {std::tuple{width_, left_, "Width", "OffsetX"}, {height_, top_, "Height", "OffsetY"}}) {
      const auto found = live_.find(name);
      if (size->value() == 0 || found == live_.end()) continue;
      const int sensor =
          std::max(live_number((std::string(name) + "Max").c_str()),
                   static_cast<int>(found->second.limits.value_or(std::pair(0.0, 0.0)).second) +
                       live_number(offset_name));
      const QString word = QString(name).toLower();
      if (size->value() + std::max(0, offset->value()) > sensor)
        return QString("The camera's %1 is at most %2 px, with the offset: lower one of them.")
            .arg(word)
            .arg(sensor);
      if (const int nearest = on_step(name, size->value()); nearest != size->value())
        return QString("The camera has no %1 of %2 px: use %3.")
            .arg(word)
            .arg(size->value())
            .arg(nearest);
    }
    return {};
  }

  void warn_of_replacing() {
    const auto& profiles = camera_.setup.profiles();
    const bool taken = std::any_of(profiles.begin(), profiles.end(), [this](const auto& profile) {
      return qt_text(profile.name) == name_->text().trimmed();
    });
    message_->setText(taken ? "Saving replaces the profile of this name."
                            : "Saving makes a new profile.");
  }

  void save_profile() {
    if (const QString why = misfit(); !why.isEmpty()) return message_->setText(why);
    profile::Profile profile = profile_;
    profile.name = name_->text().trimmed().toStdString();
    profile.description = description_->text().toStdString();
    const auto unless_lowest = [](const auto* box) {
      return box->value() == box->minimum() ? std::nullopt : std::optional(box->value());
    };
    for (const auto& [box, value] : pixel_boxes(profile)) *value = unless_lowest(box);
    profile.format = pixel_format_named(format_->currentText().toStdString());
    profile.rate_hz = unless_lowest(rate_);
    profile.gain = unless_lowest(gain_);
    profile.exposure.reset();
    if (exposure_->value() > 0) profile.exposure = Duration(std::llround(exposure_->value() * 1e3));
    camera_.setup.save_profile(qt_text(profile.name), camera_.screen.tools.keeper(profile),
                               [dialog = QPointer(this)](const QString& error) {
                                 if (dialog.isNull()) return;
                                 dialog->message_->setText(sentence_case(error));
                                 if (error.isEmpty()) dialog->close();
                               });
  }

  std::array<std::pair<QSpinBox*, std::optional<std::uint32_t>*>, 4> pixel_boxes(
      profile::Profile& profile) {
    return {{{width_, &profile.width},
             {height_, &profile.height},
             {left_, &profile.offset_x},
             {top_, &profile.offset_y}}};
  }

  Session& session_;
  Camera& camera_;
  profile::Profile profile_;
  std::map<std::string, status::CameraFeature> live_;
  QLineEdit* name_ = new QLineEdit;
  QLineEdit* description_ = new QLineEdit;
  QSpinBox* width_ = count_box("Width", "Of the region read from the sensor", 0, frame::max_side);
  QSpinBox* height_ = count_box("Height", "Of the region read from the sensor", 0, frame::max_side);
  QSpinBox* left_ =
      count_box("Offset x", "The region's left edge on the sensor", -1, frame::max_side);
  QSpinBox* top_ =
      count_box("Offset y", "The region's top edge on the sensor", -1, frame::max_side);
  QComboBox* format_ = combo_box("Pixel format", "By its GenICam name");
  QDoubleSpinBox* rate_ = number_box("Rate", "Frames a second", "fps", 0, profile::max_rate_hz);
  QDoubleSpinBox* exposure_ = number_box("Exposure time", "Of each frame", "µs", 0, 1e9);
  QDoubleSpinBox* gain_ = number_box("Camera gain", "In the camera's own unit", {}, -100, 1e6);
  QLabel* message_ = paragraph();
};

}  // namespace

void open_profile_editor(Session& session, Camera& camera, QWidget* parent) {
  (new ProfileEditor(session, camera, parent))->show();
}

}  // namespace ringside::ui
