#include <QAction>
#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

#include "core/base/errors.hpp"
#include "ui/shared/views/file_choice.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/dialogs.hpp"

namespace ringside::ui {
namespace {

/// Asks for one line. It stays open, with what was typed, until that has been taken.
class LineDialog : public Dialog {
 public:
  using Done = std::function<void(const QString& error)>;

  LineDialog(QWidget* parent, const QString& title, const QString& name, const QString& hint,
             const QString& verb,
             const std::function<void(const QString& text, const Done& done)>& take)
      : Dialog(parent, title), row_(row_of({caption(name), line_})) {
    describe(line_, name, hint);
    QLabel* const message = paragraph();
    message->setText(hint);
    QPushButton* const confirm = push_button(verb, {}, [=, this] {
      take(line_->text().trimmed(), [dialog = QPointer(this), message](const QString& error) {
        if (dialog.isNull()) return;
        message->setText(error);
        if (error.isEmpty()) dialog->close();
      });
    });
    set_tone(confirm, Tone::armed);
    confirm->setDefault(true);
    QBoxLayout* const column = lay_out_column();
    column->addLayout(row_);
    column->addWidget(message);
    column->addLayout(row_of({nullptr, closer("Cancel"), confirm}));
    setMinimumWidth(460);
  }

  void offer_files(const QString& first, FileChoice choice) {
    line_->setText(first);
    row_->addWidget(tool_button(make_action(
        this, "Browse", {},
        [this, choice] {
          choose_file(this, windowTitle(), choice, line_->text(), "Site (*.toml)",
                      [this](const QString& path) { line_->setText(path); });
        },
        Glyph("folder"))));
  }

 private:
  QLineEdit* line_ = new QLineEdit;
  QBoxLayout* row_;
};

}  // namespace

void open_new_camera(Session& session, QWidget* parent) {
  (new LineDialog(
       parent, "Add a camera", "Camera name",
       "It names the camera's ring, and its folder in each shot. A ring that is running is joined.",
       "Add",
       [&session](const QString& name, const LineDialog::Done& done) {
         try {
           session.cameras.add(name);
           done({});
         } catch (const Error& error) {
           done(sentence_case(qt_text(error.what())));
         }
       }))
      ->show();
}

void open_site_dialog(Session& session, QWidget* parent, bool saving) {
  auto* const dialog =
      new LineDialog(parent, saving ? "Save the site" : "Open a site", "Site file",
                     saving ? "It holds the chosen cameras and the settings for shots. “ringside "
                              "up” runs it without this window."
                            : "Its cameras and its settings for shots replace this window's. "
                              "Nothing is started or stopped.",
                     saving ? "Save" : "Open",
                     [&session, saving, warned = std::make_shared<QString>()](
                         const QString& text, const LineDialog::Done& done) {
                       const QString file = typed_path(text);
                       if (!saving) return session.open_site(file, done);
                       if (file != session.settings.site && QFileInfo::exists(file) &&
                           std::exchange(*warned, file) != file) {
                         return done("That file exists: press Save again to replace it.");
                       }
                       session.save_site(file, done);
                     });
  dialog->offer_files(
      session.settings.site.isEmpty() ? QDir::home().filePath("site.toml") : session.settings.site,
      saving ? FileChoice::save : FileChoice::open);
  dialog->show();
}

}  // namespace ringside::ui
