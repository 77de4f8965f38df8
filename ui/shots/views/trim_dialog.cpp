#include <QCheckBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "ui/review/models/review.hpp"
#include "ui/shared/views/file_choice.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/shots/views/shot_dialogs.hpp"
#include "ui/window/models/session.hpp"

namespace ringside::ui {

void open_trim_dialog(Session& session, const Review& review, const RecordingSummary& shot,
                      QWidget* parent) {
  auto* const dialog = new Dialog(parent, "Trim a shot");
  dialog->setMinimumWidth(520);
  auto* const from = new QLineEdit;
  auto* const until = new QLineEdit;
  auto* const destination = new QLineEdit(shot.folder + "-trimmed");
  describe(from, "From", "A shot time such as -5ms, or a frame's number");
  describe(until, "Until", "The same; it is left out");
  describe(destination, "Destination", "A new folder");
  from->setPlaceholderText("the start, or as -5ms");
  until->setPlaceholderText("the end, or as 20ms");
  if (const Pane* const pane = review.front();
      pane != nullptr && pane->timed() && pane->lies_within(shot.folder)) {
    const Extent marks = pane->screen.preview.marks();
    const std::vector<double>& times = *pane->times();
    // Halfway between frames, so that rounding moves none across.
    const auto before = [&times](std::uint64_t frame) {
      return QString::number((times[frame - 1] + times[frame]) * 500, 'f', 4) + "ms";
    };
    if (marks.first > 0 && marks.first < times.size()) from->setText(before(marks.first));
    if (marks.end > 0 && marks.end < times.size()) until->setText(before(marks.end));
  }
  auto* const compress = new QCheckBox("Compress, without loss");
  auto* const title = new TextLine;
  title->setFont(scaled_font(1.1, QFont::Medium));
  title->show_text("Copy a part of " + shot.title);
  QLabel* const message = paragraph();
  message->setText("Every camera is copied. The original stays as it is.");
  message->setMinimumHeight(2 * message->fontMetrics().lineSpacing());

  QPushButton* const start = push_button("Make the copy", "It runs in the background", [] {});
  QObject::connect(start, &QPushButton::clicked, dialog, [=, &session, folder = shot.folder] {
    const QString out = typed_path(destination->text().trimmed(), QFileInfo(folder).dir());
    CommandLine line("trim");
    line.argument(folder).argument(out).flag("--compress", compress->isChecked() ? "camera" : "");
    if (const QString range =
            QString(from->text() + ':' + until->text()).remove(' ').replace("−", "-");
        range != ":")
      line.flag("--range", range);
    start->setEnabled(false);
    message->setText("Copying");
    // A mistyped range belongs in this dialog, not among the alarms.
    session.log(ring::Severity::info, line.text());
    session.launcher.ask(line, [=, &session, open = QPointer(dialog)](const Outcome& outcome) {
      session.recordings.refresh();
      if (open.isNull()) {
        if (!outcome.error.isEmpty()) session.log(ring::Severity::alarm, outcome.error);
        return;
      }
      start->setEnabled(true);
      message->setText(sentence_case(outcome.error));
      message->setForegroundRole(QPalette::WindowText);
      if (outcome.error.isEmpty()) dialog->close();
    });
  });
  set_tone(start, Tone::armed);
  start->setDefault(true);
  QFormLayout* const form = dialog->lay_out_form();
  form->addRow(title);
  form->addRow(caption("From"), row_of({from, caption("until"), until}));
  form->addRow(caption("Save as"), destination);
  form->addRow(caption({}), compress);
  form->addRow(message);
  form->addRow(row_of({nullptr, dialog->closer("Cancel"), start}));
  dialog->show();
}

}  // namespace ringside::ui
