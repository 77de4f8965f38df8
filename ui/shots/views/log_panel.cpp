#include "ui/shots/views/log_panel.hpp"

#include <QBoxLayout>
#include <QDir>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QToolButton>

#include "core/recording/numbered.hpp"
#include "ui/review/models/review.hpp"
#include "ui/shared/views/file_choice.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/table_view.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/shots/models/known_damage.hpp"
#include "ui/shots/models/shot_log.hpp"
#include "ui/shots/views/shot_details.hpp"
#include "ui/shots/views/shot_dialogs.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/commands.hpp"

namespace ringside::ui {
namespace {

class LogPanel : public QWidget {
 public:
  LogPanel(Session& session, Commands& commands, Review& review)
      : session_(session),
        review_(review),
        log_(*new ShotLog(session.recordings)),
        table_(new TableView(log_, "Recordings",
                             {"shot-0000-trimmed", "", "0000-00-00 00:00:00",
                              "divertor, wide, edge, top", "100.0 ms", "100.0 MiB", ""},
                             "No shots to show")) {
    log_.setParent(this);
    table_->header()->setSortIndicator(ShotLog::time, Qt::DescendingOrder);
    table_->setSortingEnabled(true);
    describe(search_, "Search",
             "Words of a name, a note or a verdict, and conditions such as shot=40:50, "
             "date=2026-03, camera=top or gas=D2 (Ctrl+F)");
    search_->setPlaceholderText("Search: words, shot=40:50, gas=D2");
    describe(folder_, "Browsed folder",
             "Whose shots are listed. It never changes where the next shot goes.");
    describe(note_, "New note", "Press Enter to add it to the selected shot");
    message_->hide();
    lay_out(commands);

    connect(search_, &QLineEdit::textChanged, &log_, &ShotLog::search);
    const auto to_table = [this] {
      table_->setFocus();
      hold_chosen();
    };
    connect(search_, &QLineEdit::returnPressed, this, to_table);
    make_action(search_, "From the search to what it found", QKeySequence("Down"), to_table)
        ->setShortcutContext(Qt::WidgetShortcut);
    connect(folder_, &QLineEdit::editingFinished, this, [this] {
      if (folder_->isModified())
        browse(folder_->text().trimmed().isEmpty() ? QString() : typed_path(folder_->text()));
    });
    connect(note_, &QLineEdit::returnPressed, this, &LogPanel::add_note);
    connect(table_, &TableView::activated, this, [this] { open(false); });
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& now) {
              if (!now.isEmpty()) selected_ = log_.at(now.front().top())->folder;
              refresh();
            });
    connect(&log_, &ShotLog::modelAboutToBeReset, this,
            [this] { scrolled_ = table_->verticalScrollBar()->value(); });
    connect(&log_, &ShotLog::modelReset, this, &LogPanel::keep_place);
    connect(&log_, &ShotLog::arranged, this, &LogPanel::refresh);
    // A note belongs to the shot that was on show when it was begun, whatever has come since.
    connect(note_, &QLineEdit::textEdited, this, &LogPanel::hold_chosen);
    connect(&review, &Review::changed, this, &LogPanel::refresh);
    connect(&session, &Session::review_asked, this, &LogPanel::select);
    connect(&review, &Review::added, this, [this] { say({}); });
    connect(&review, &Review::refused, this,
            [this](const QString& sentence) { say(sentence, Tone::warning); });
    connect(&session, &Session::report_written, this,
            [this](const QString& path) { say("The report is in " + path); });
    connect(&known_damage(), &KnownDamage::found, this, [this](const QString& folder) {
      log_.source().read_again(QFileInfo(folder).fileName());
    });
    make_action(this, "Search the shots", QKeySequence::Find, [this] {
      search_->setFocus();
      search_->selectAll();
    });
    setFocusProxy(table_);
    refresh();
  }

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override {
    for (const int column : {ShotLog::cameras, ShotLog::length, ShotLog::size})
      table_->setColumnHidden(column, width() < 900);
  }

 private:
  void lay_out(Commands& commands) {
    QAction* const choose = make_action(
        this, "Browse another folder", {},
        [this] {
          choose_file(this, "Browse shots", FileChoice::folder, log_.source().folder(), {},
                      [this](const QString& folder) { browse(folder); });
        },
        Glyph("folder"));
    QPushButton* const file =
        push_button("Open a file…", "Reviews any file that can be replayed", [this] {
          choose_file(this, "Review a file", FileChoice::open, log_.source().folder(), {},
                      [this](const QString& path) { review_.open(path, false); });
        });
    commands.explain(report_, [this] {
      return chosen() ? Session::report_command(chosen()->folder).text() : QString();
    });
    commands.explain(trash_, [this] {
      return chosen() ? CommandLine("trash").argument(chosen()->folder).text() : QString();
    });
    QBoxLayout* const column = column_in(this, {8, 0, 8, 2}, 4);
    column->addLayout(row_of({folder_, tool_button(choose), back_, file}, 2));
    column->addWidget(search_);
    column->addWidget(table_, 1);
    column->addWidget(state_);
    column->addWidget(details_);
    column->addWidget(note_);
    column->addLayout(row_of({play_, compare_, export_, report_, trim_, trash_, nullptr}, 4));
    column->addWidget(message_);
  }

  [[nodiscard]] std::shared_ptr<const RecordingSummary> chosen() const {
    const std::optional<int> row = table_->chosen_row();
    return row && *row < log_.rows() ? log_.at(*row) : nullptr;
  }

  void hold_chosen() {
    if (const auto row = table_->chosen_row()) table_->setCurrentIndex(log_.index(*row, 0));
  }

  /// So that notes and buttons act on the shot that was opened from outside the log.
  void select(const QString& path) {
    QFileInfo shot(QDir::cleanPath(path));
    if (!shot.isDir()) return;
    if (recording::Numbered::parse(path_from(shot.dir().dirName()), "shot"))
      shot = QFileInfo(shot.path());
    if (shot.dir() != QDir(log_.source().folder())) browse(shot.path());
    search_->clear();
    selected_ = QDir(log_.source().folder()).filePath(shot.fileName());
    keep_place();
  }

  void keep_place() {
    const std::optional<int> row = selected_.isEmpty() ? std::nullopt : log_.row_of(selected_);
    if (row) table_->setCurrentIndex(log_.index(*row, 0));
    if (scrolled_ > 0) {
      table_->doItemsLayout();
      table_->verticalScrollBar()->setValue(scrolled_);
    }
  }

  void browse(const QString& folder) {
    folder_->setModified(false);
    log_.browse(folder);
    refresh();
  }

  void say(const QString& sentence, std::optional<Tone> tone = {}) {
    QPalette colours = palette();
    colours.setColor(QPalette::PlaceholderText, tone ? theme().ink(*tone) : theme().text);
    message_->setPalette(colours);
    message_->setText(tone ? sentence_case(sentence) : sentence);
    message_->setVisible(!sentence.isEmpty());
  }

  void refresh() {
    const auto shot = chosen();
    const bool changeable = shot && !session_.launcher.view_only();
    const bool ended = changeable && shot->tone != Tone::recording;
    if (!folder_->isModified() && folder_->text() != log_.source().folder())
      folder_->setText(log_.source().folder());
    back_->setVisible(log_.elsewhere());
    const TableModel::Cell state = log_.state();
    state_->show_text(state.text, state.tone);
    details_->show_shot(shot);
    note_->setPlaceholderText(shot ? "Add a note to " + shot->title : QString());
    play_->setEnabled(shot != nullptr);
    compare_->setEnabled(shot && review_.front() != nullptr);
    export_->setEnabled(changeable);
    report_->setEnabled(changeable);
    note_->setEnabled(changeable);
    trim_->setEnabled(ended);
    trash_->setEnabled(ended);
  }

  void open(bool beside) {
    const auto shot = chosen();
    if (!shot) return;
    review_.open(shot->folder, beside);
    log_.source().read_again(shot->title);
  }

  void export_chosen() {
    const auto dialog = [this] { open_export_dialog(session_, *review_.front(), this); };
    const QString folder = chosen()->folder;
    if (review_.front() != nullptr && review_.front()->lies_within(folder)) return dialog();
    review_.open(folder, false, dialog);
  }

  void change(const RecordingSummary& shot, const CommandLine& command,
              const std::function<void(const Outcome&)>& done) {
    session_.launcher.run(command, {}, [this, title = shot.title, done](const Outcome& outcome) {
      log_.source().read_again(title);
      say(outcome.error, Tone::warning);
      if (outcome.error.isEmpty()) done(outcome);
    });
  }

  void add_note() {
    const auto shot = chosen();
    const QString text = note_->text();
    if (!shot || text.trimmed().isEmpty()) return;
    change(*shot, CommandLine("annotate").argument(shot->folder).flag("--note", text.trimmed()),
           [this, text](const Outcome& /*outcome*/) {
             if (note_->text() == text) note_->clear();
           });
  }

  void ask_to_trash() {
    const auto move = [this, shot = chosen()] {
      review_.close_within(shot->folder);
      change(*shot, CommandLine("trash").argument(shot->folder), [this](const Outcome& outcome) {
        say("It is now in " + outcome.result["out"].toString());
      });
    };
    session_.controls.ask({.text = "Move " + chosen()->title + " to the folder .trash beside it?",
                           .answers = {{"Move to the trash", move}},
                           .refusal = "Keep it"});
  }

  Session& session_;
  Review& review_;
  ShotLog& log_;
  TableView* table_;
  QString selected_;
  int scrolled_ = 0;
  QLineEdit* folder_ = new QLineEdit;
  QLineEdit* search_ = new QLineEdit;
  QLineEdit* note_ = new QLineEdit;
  TextLine* state_ = new TextLine;
  QLabel* message_ = paragraph();
  ShotDetails* details_ = new ShotDetails;
  QPushButton* back_ =
      push_button("Back", "Lists the folder that shots go to", [this] { browse({}); });
  QPushButton* play_ =
      push_button("Review", "Plays the selected shot, or the first in the list (Enter)",
                  [this] { open(false); });
  QPushButton* compare_ = push_button(
      "Compare", "Adds it beside what is under review, on the same clock", [this] { open(true); });
  QPushButton* export_ = push_button("Export…", "Writes it in another format, or as a movie",
                                     [this] { export_chosen(); });
  QPushButton* report_ = push_button("Report", "Verifies every byte and opens the shot report",
                                     [this] { session_.write_report(chosen()->folder); });
  QPushButton* trim_ = push_button("Trim…", "Copies a part of it as a new shot", [this] {
    open_trim_dialog(session_, review_, *chosen(), this);
  });
  QPushButton* trash_ =
      push_button("Trash…", "Moves it out of the log. It asks first.", [this] { ask_to_trash(); });
};

}  // namespace

QWidget* make_log_panel(Session& session, Commands& commands, Review& review) {
  return new LogPanel(session, commands, review);
}

}  // namespace ringside::ui
