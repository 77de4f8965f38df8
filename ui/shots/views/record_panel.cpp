#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>

#include "ui/shared/views/file_choice.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/commands.hpp"
#include "ui/window/views/panels.hpp"

namespace ringside::ui {
namespace {

QBoxLayout* folder_chooser(Session& session, QWidget* panel) {
  auto* const folder = new QLineEdit(session.settings.folder);
  describe(folder, "Folder", "Each shot gets a folder of its own in here. Nothing is overwritten.");
  const auto choose = [&session, folder](const QString& path) {
    if (!path.isEmpty()) session.choose_folder(typed_path(path));
    folder->setText(session.settings.folder);
  };
  QObject::connect(folder, &QLineEdit::editingFinished, panel, [=] { choose(folder->text()); });
  QAction* const browse = make_action(
      panel, "Choose the folder", {},
      [=] {
        choose_file(panel, "Folder for recordings", FileChoice::folder, folder->text(), {}, choose);
      },
      Glyph("folder"));
  return row_of({folder, tool_button(browse)}, 2);
}

QSpinBox* shot_box(Recordings& recordings) {
  QSpinBox* const shot = count_box("Next shot", "It counts up by itself", 0, 999'999'999);
  const auto show = [shot, &recordings] {
    shot->setValue(static_cast<int>(recordings.next_shot()));
  };
  show();
  QObject::connect(&recordings, &Recordings::next_shot_changed, shot, show);
  QObject::connect(shot, &QSpinBox::valueChanged, &recordings, &Recordings::set_next_shot);
  return shot;
}

QComboBox* compression_box(Settings& settings) {
  QComboBox* const box =
      combo_box("Codec", "Lossless compression. Camera footage shrinks most with \"camera\".");
  box->addItem("no compression", "");
  for (const char* name : {"camera", "lz4"}) box->addItem(name, name);
  box->setCurrentIndex(std::max(0, box->findData(settings.compress)));
  const auto choose = [box, &settings] { settings.compress = box->currentData().toString(); };
  choose();
  QObject::connect(box, &QComboBox::activated, box, choose);
  return box;
}

QBoxLayout* firing_row(Settings& settings) {
  QComboBox* const box = combo_box("Fire on", "What fires an armed shot, besides Trigger");
  for (const auto& [text, value] : {std::pair{"by hand", ""},
                                    {"the first frame", "first-frame"},
                                    {"a limit", "limit"},
                                    {"any alarm", "alarm"}})
    box->addItem(text, value);
  if (box->findData(settings.fire_on) < 0) box->addItem(settings.fire_on, settings.fire_on);
  box->setCurrentIndex(box->findData(settings.fire_on));
  QObject::connect(box, &QComboBox::activated, box,
                   [box, &settings] { settings.fire_on = box->currentData().toString(); });
  auto* const rearm = new QCheckBox("Re-arm");
  rearm->setToolTip("Arms again by itself after each shot, under the next number");
  rearm->setChecked(settings.rearm);
  QObject::connect(rearm, &QCheckBox::clicked, rearm,
                   [&settings](bool on) { settings.rearm = on; });
  return row_of({caption("Fire"), box, rearm});
}

}  // namespace

QWidget* make_record_panel(Session& session, Commands& commands) {
  auto* const panel = new QWidget;
  Settings& settings = session.settings;

  auto* const name = new QLineEdit(settings.shot_name);
  describe(name, "Shot name", "Stored with every shot from now on");
  name->setPlaceholderText("name");
  QObject::connect(name, &QLineEdit::textChanged, panel,
                   [&settings](const QString& text) { settings.shot_name = text; });
  auto* const note = new QLineEdit;
  describe(note, "Note", "Stored with the shot that is armed or recording, or else the next");
  note->setPlaceholderText("for the coming shot");
  QObject::connect(note, &QLineEdit::textChanged, &session.controls, &Controls::set_note);
  QObject::connect(&session.controls, &Controls::note_used, note, &QLineEdit::clear);

  QDoubleSpinBox* const duration =
      seconds_box("Length", "How long Record records", settings.duration);
  duration->setSpecialValueText("until ended");
  duration->setSingleStep(1);
  QDoubleSpinBox* const last =
      seconds_box("Time to save", "How far back Save last reaches", settings.save_last);
  last->setMinimum(0.001);

  QFormLayout* const form = form_in(panel);
  form->addRow(caption("Folder"), folder_chooser(session, panel));
  QSpinBox* const next = shot_box(session.recordings);
  QBoxLayout* const shot = row_of({next, name});
  shot->setStretch(0, 2);
  shot->setStretch(1, 3);
  form->addRow(caption("Shot"), shot);
  form->addRow(caption("Note"), note);
  form->addRow(caption("Codec"), compression_box(settings));

  const auto button = [&commands](Action action) {
    QPushButton* const made = commands.button(action);
    made->setFixedWidth(made->fontMetrics().horizontalAdvance("Save last") + 24);
    return made;
  };
  form->addRow(row_of({button(Action::record), caption("for"), duration}));
  form->addRow(
      row_of({button(Action::arm), caption("pre"),
              seconds_box("Pre", "Time kept before the trigger", settings.pre), caption("post"),
              seconds_box("Post", "Time recorded after the trigger", settings.post)},
             4));
  form->addRow(firing_row(settings));
  form->addRow(row_of({button(Action::save_last), last}));
  // An archiver keeps what it was started with, so the fields must not seem to change that.
  QList<QWidget*> fixed = panel->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
  fixed.removeIf([=](QWidget* each) {
    return each == note || each == last || each->inherits("QPushButton") ||
           each->inherits("QLabel");
  });
  QObject::connect(&session.controls, &Controls::changed, panel, [fixed, next, &session] {
    const bool free = session.controls.in_shot().empty();
    for (QWidget* const each : fixed) each->setEnabled(free);
    if (free != next->prefix().isEmpty()) next->setPrefix(free ? "" : "then ");
  });
  return panel;
}

}  // namespace ringside::ui
