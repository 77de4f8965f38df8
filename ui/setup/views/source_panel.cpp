#include <QAbstractItemView>
#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>

#include "ui/live/models/mosaic.hpp"
#include "ui/shared/views/file_choice.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/commands.hpp"
#include "ui/window/views/dialogs.hpp"
#include "ui/window/views/panels.hpp"

namespace ringside::ui {
namespace {

/// Steps by doubling, from "auto" at zero.
class SlotsBox : public QSpinBox {
 public:
  void stepBy(int steps) override {
    const double from = value() == 0 ? 512 : value();
    setValue(static_cast<int>(std::min(from * std::exp2(steps), static_cast<double>(maximum()))));
  }
};

QString slots_cost(std::uint64_t slots, std::uint64_t bytes, std::optional<double> seconds) {
  return count_text(slots) + " slots: " + size_text(bytes) +
         (seconds ? ", " + seconds_text(*seconds) : "");
}

class SourcePanel : public QWidget {
 public:
  SourcePanel(Session& session, Commands& commands, Camera& camera)
      : session_(session), camera_(camera) {
    CameraSettings& settings = camera.settings;
    describe(slots_, "Slots", "How many frames the ring holds. 0 leaves it to the grabber.");
    slots_->setRange(0, 100'000'000);
    slots_->setSpecialValueText("auto");
    shape_spin_box(slots_);
    slots_->setKeyboardTracking(true);
    loop_->setToolTip("Plays a file again and again");
    sync_->setToolTip("Starts sync with the grabber, to check every frame");
    QAction* const edit = make_action(
        this, "Edit the profile", {}, [this] { open_profile_editor(session_, camera_, this); },
        Glyph("pencil"));
    edit->setEnabled(!session.launcher.view_only());

    form_->addRow(caption("Source"), source_);
    form_->addRow(caption("Profile"), row_of({profile_, tool_button(edit)}, 2));
    form_->addRow(caption("Slots"), row_of({slots_, loop_, sync_}));
    form_->addRow(caption("Trigger"), trigger_);
    trigger_->addItem("as the profile says", "");
    trigger_->addItem("none: it runs free", "off");
    for (const char* const source : {"software", "external", "Line0", "Line1", "Line2", "Line3"})
      trigger_->addItem(source, source);
    connect(trigger_, &QComboBox::activated, this,
            [this] { camera_.settings.frame_trigger = trigger_->currentData().toString(); });
    connect(&camera.features, &FeatureSetter::answered, this,
            [this](const QString& error) { refusal_->setText(sentence_case(error)); });
    form_->addRow(row_of({commands.button(Action::check), commands.button(Action::start),
                          commands.button(Action::stop)}));
    for (QWidget* const row : std::array<QWidget*, 8>{restart_, refusal_, live_, file_, shape_,
                                                      cost_, verdict_, accepted_})
      form_->addRow(row);
    QBoxLayout* const live = column_in(live_, {}, 4);
    live->addLayout(row_of({caption("Exposure"), exposure_, caption("Gain"), gain_}));
    live->addLayout(row_of({caption("Rate"), rate_,
                            push_button("Features…", "Every feature of this camera",
                                        [this] { open_features(session_, camera_, this); })}));
    restart_->show_text("Stop and start to use the changes", Tone::warning);
    exposure_->setMinimumWidth(92);

    connect(source_, &QComboBox::activated, this, [this] { pick_source(); });
    connect(profile_, &QComboBox::activated, this,
            [this] { camera_.setup.choose_profile(profile_->currentData().toString()); });
    connect(slots_, &QSpinBox::valueChanged, &camera.setup, &Setup::choose_slots);
    connect(loop_, &QCheckBox::clicked, this, [&settings](bool on) { settings.loop = on; });
    connect(sync_, &QCheckBox::clicked, this, [&settings](bool on) { settings.with_sync = on; });
    for (const auto& [box, feature] : features_) {
      connect(box, &QDoubleSpinBox::valueChanged, this, [this, name = feature](double value) {
        camera_.features.set(name, QString::number(value, 'g', 12));
        typed_ = Clock::now();
      });
    }
    connect(&camera.setup, &Setup::changed, this, [this] { list_choices(); });
    connect(&session.rings, &Rings::updated, this, [this] { refresh(); });
    list_choices();
  }

 private:
  void pick_source() {
    const QString choice = source_->currentData().toString();
    const auto choose = [this](const QString& path) { camera_.setup.choose_source(path); };
    const QString near = camera_.setup.source_is_file() ? camera_.settings.source : "";
    if (choice == "?file") {
      choose_file(this, "Replay a file", FileChoice::open, near, {}, choose);
    } else if (choice == "?folder") {
      choose_file(this, "Replay a folder", FileChoice::folder, near, {}, choose);
    } else if (choice == "?cameras") {
      camera_.setup.find_cameras();
    } else {
      choose(choice);
    }
    list_choices();
  }

  void list_choices() {
    const Setup& setup = camera_.setup;
    const CameraSettings& settings = camera_.settings;
    source_->clear();
    source_->addItem("Test pattern", "pattern");
    source_->addItem("Simulated discharge, visible", "simulated:visible");
    source_->addItem("Simulated discharge, infrared", "simulated:infrared");
    for (const Setup::Camera& camera : setup.cameras()) {
      source_->addItem(camera.description, camera.source);
    }
    if (source_->findData(settings.source) < 0) {
      source_->addItem(
          setup.source_is_file() ? QFileInfo(settings.source).fileName() : settings.source,
          settings.source);
    }
    source_->insertSeparator(source_->count());
    source_->addItem("A file…", "?file");
    source_->addItem("A folder of images or a recording…", "?folder");
    source_->addItem(setup.finding_cameras() ? "Looking for cameras…" : "Look for cameras",
                     "?cameras");
    source_->setCurrentIndex(source_->findData(settings.source));
    source_->view()->setMinimumWidth(source_->view()->sizeHintForColumn(0) + 16);

    profile_->clear();
    profile_->addItem("None: as the source is", "");
    for (const profile::Profile& profile : setup.profiles()) {
      profile_->addItem(qt_text(profile.name), qt_text(profile.name));
      profile_->setItemData(profile_->count() - 1, literal_tip(qt_text(profile.description)),
                            Qt::ToolTipRole);
    }
    if (profile_->findData(settings.profile) < 0)
      profile_->addItem(settings.profile, settings.profile);
    profile_->setCurrentIndex(profile_->findData(settings.profile));
    if (trigger_->findData(settings.frame_trigger) < 0)
      trigger_->addItem(settings.frame_trigger, settings.frame_trigger);
    trigger_->setCurrentIndex(trigger_->findData(settings.frame_trigger));
    if (slots_->value() != settings.slots) slots_->setValue(settings.slots);
    refresh();
  }

  void refresh() {
    const RingStatus& ring = session_.rings.front();
    if (ring.name != camera_.name) return;
    const Setup& setup = camera_.setup;
    const bool free = !ring.live && !session_.launcher.view_only();
    for (QWidget* const choice : std::array<QWidget*, 4>{source_, profile_, slots_, sync_}) {
      choice->setEnabled(free);
    }
    form_->setRowVisible(trigger_, setup.source_is_camera());
    trigger_->setEnabled(!session_.launcher.view_only());
    form_->setRowVisible(restart_, camera_.needs_restart());
    form_->setRowVisible(refusal_, ring.live && !refusal_->text().isEmpty());
    loop_->setEnabled(free && setup.source_is_file());
    loop_->setChecked(camera_.settings.loop);
    sync_->setChecked(camera_.settings.with_sync);

    const QString file = setup.finding_cameras() ? "Looking for cameras…" : setup.file_summary();
    const QString running = ring.live && ring.stream ? qt_text(ring.stream->source) : "";
    // A run that was started elsewhere need not be of the source chosen here.
    const bool foreign = !running.isEmpty() && !running.startsWith("simulated") &&
                         !running.contains(QFileInfo(camera_.settings.source).fileName());
    file_->setText(foreign ? "Running: " + running : file);
    form_->setRowVisible(file_, !file_->text().isEmpty());
    if (ring.live && ring.stream) {
      const double rate = ring.stream->rate_hz;
      shape_->show_text(image_text(tiles_of(*ring.stream)) +
                        (rate > 0 ? " at " + rate_text(rate) : ", unpaced"));
      cost_->show_text(slots_cost(ring.slots, ring.arena_size, ring.seconds_held));
    } else if (const std::optional<Setup::Plan> plan = setup.plan()) {
      shape_->show_text(image_text(plan->image) + " at " + rate_text(plan->rate_hz));
      cost_->show_text(
          slots_cost(plan->slots, plan->bytes, static_cast<double>(plan->slots) / plan->rate_hz));
    } else {
      shape_->show_text(setup.file_is_bad() ? "A raw file needs a profile for its size"
                                            : "The size is known once it starts");
      cost_->show_text({});
    }
    refresh_camera(ring);
    refresh_verdict();
  }

  void refresh_camera(const RingStatus& ring) {
    form_->setRowVisible(live_, ring.live && !ring.limits.empty());
    QStringList accepted;
    for (const auto& [name, value] : ring.settings) {
      accepted << qt_text(name) + " = " + qt_text(value);
    }
    form_->setRowVisible(accepted_, ring.live && !accepted.isEmpty());
    accepted_->show_text("Accepted: " + accepted.join(", "));

    for (const auto& [box, feature] : features_) {
      const auto limits = ring.limits.find(QString(feature).toStdString());
      const bool settable = limits != ring.limits.end();
      box->setEnabled(settable && !session_.launcher.view_only());
      // What the camera took replaces what was typed, once it has had time to answer.
      const bool typing =
          box->hasFocus() && box->text() != box->textFromValue(box->value()) + box->suffix();
      if (!settable || typing || Clock::now() - typed_ < std::chrono::seconds(1)) continue;
      const QSignalBlocker quiet(box);
      const auto setting = ring.settings.find(limits->first);
      const double taken = setting == ring.settings.end() ? 0 : qt_text(setting->second).toDouble();
      const auto [least, most] = limits->second;
      if (box->minimum() != least || box->maximum() != most) {
        if (!box->hasFocus()) box->setRange(least, most);
      }
      if (std::abs(box->value() - taken) > 1e-6) box->setValue(taken);
    }
  }

  void refresh_verdict() {
    const Checklist& checklist = session_.controls.checklist();
    if (checklist.state() == Checklist::State::checking) {
      verdict_->show_text("Checking…", Tone::armed);
    } else if (checklist.state() == Checklist::State::go) {
      verdict_->show_text("GO", Tone::good);
    } else if (checklist.state() == Checklist::State::no_go) {
      verdict_->show_text("NO-GO: " + checklist.objections(), Tone::alarm);
    } else {
      verdict_->show_text("Not checked", Tone::quiet);
    }
  }

  Session& session_;
  Camera& camera_;
  QFormLayout* form_ = form_in(this);
  QComboBox* source_ =
      combo_box("Source", "Where frames come from. You can drop a file on the window.");
  QComboBox* profile_ = combo_box("Profile", "Region, pixel format, rate and exposure");
  QSpinBox* slots_ = new SlotsBox;
  QCheckBox* loop_ = new QCheckBox("Loop");
  QCheckBox* sync_ = new QCheckBox("Sync");
  QLabel* file_ = paragraph();
  TextLine* shape_ = new TextLine;
  TextLine* cost_ = new TextLine;
  TextLine* accepted_ = new TextLine;
  TextLine* verdict_ = new TextLine;
  QWidget* live_ = new QWidget;
  QDoubleSpinBox* exposure_ = number_box("Exposure", "Changes the running camera", "µs", 0, 1e9);
  QDoubleSpinBox* gain_ = number_box("Gain", "Changes the running camera", {}, -1e3, 1e6);
  QDoubleSpinBox* rate_ = number_box("Live rate", "Changes the running camera", "fps", 0, 1e9);
  QComboBox* trigger_ =
      combo_box("Frame trigger", "What starts each frame. It holds from the next start.");
  QLabel* refusal_ = paragraph();
  TextLine* restart_ = new TextLine;
  std::array<std::pair<QDoubleSpinBox*, const char*>, 3> features_{
      {{exposure_, "ExposureTime"}, {gain_, "Gain"}, {rate_, "AcquisitionFrameRate"}}};
  Clock::time_point typed_;
};

}  // namespace

QWidget* make_source_panel(Session& session, Commands& commands, Camera& camera) {
  return new SourcePanel(session, commands, camera);
}

}  // namespace ringside::ui
