#include "ui/window/views/main_window.hpp"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QCoreApplication>
#include <QDesktopServices>
#include <QDir>
#include <QDockWidget>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QStackedWidget>
#include <QTabBar>

#include "ui/alarms/views/notice_bar.hpp"
#include "ui/rings/views/status_strip.hpp"
#include "ui/shared/views/file_choice.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/commands.hpp"
#include "ui/window/views/dialogs.hpp"
#include "ui/window/views/panels.hpp"
#include "ui/window/views/question_card.hpp"
#include "ui/window/views/workspace.hpp"

namespace ringside::ui {
namespace {

QString dropped_path(const QDropEvent& event) {
  const QList<QUrl> urls = event.mimeData()->urls();
  return urls.isEmpty() ? QString() : QDir::cleanPath(urls.front().toLocalFile());
}

/// After a move, the program that the file came from may delete it.
void accept_as_copy(QDropEvent& event) {
  event.setDropAction(Qt::CopyAction);
  event.accept();
}

/// It goes when the next shot begins, so that it is never taken for that one's.
TextLine* last_verdict(Session& session) {
  auto* const line = new TextLine;
  QObject::connect(
      &session.recordings, &Recordings::concluded, line, [line](const RecordingSummary& shot) {
        line->show_text("Last: " + shot.title + ", " + shot.verdict + " (see Shots)", shot.tone);
      });
  QObject::connect(&session.rings, &Rings::updated, line, [line, &session, was = false]() mutable {
    const bool records = std::ranges::any_of(
        session.controls.in_shot(), [](const RingStatus* ring) { return !ring->is_armed(); });
    if (!std::exchange(was, records) && records) line->show_text({});
  });
  return line;
}

}  // namespace

MainWindow::MainWindow(Session& session)
    : session_(session),
      commands_(new Commands(session)),
      notices_(new NoticeBar(session)),
      tabs_(new QTabBar),
      workspaces_(new QStackedWidget) {
  setAcceptDrops(true);
  auto* const menus = new QMenuBar;
  fill_file_menu(*menus->addMenu("&File"));
  fill_cameras_menu(*menus->addMenu("&Cameras"));
  fill_run_menu(*menus->addMenu("&Run"));
  for (QMenu*& menu : picture_menus_) menu = menus->addMenu("&Picture");
  workspace_ = new Workspace(session, *commands_, *picture_menus_[0]);
  workspaces_->addWidget(workspace_);
  workspaces_->addWidget(make_shots_workspace(session, *commands_, *picture_menus_[1]));
  fill_view_menu(*menus->addMenu("&View"));
  QMenu* const help = menus->addMenu("&Help");
  help->addAction("The keys", QKeySequence("F1"), this, [this] { open_key_list(this); });
  help->addAction("The manual", QKeySequence("Shift+F1"), this, [this] { open_manual(this); });

  tabs_->setTabToolTip(tabs_->addTab("Live"), "The cameras now (Ctrl+1)");
  tabs_->setTabToolTip(tabs_->addTab("Shots"), "What has been recorded (Ctrl+2)");
  tabs_->setDrawBase(false);
  tabs_->setFont(scaled_font(1.1, QFont::Medium));
  tabs_->setFocusPolicy(Qt::TabFocus);
  connect(tabs_, &QTabBar::currentChanged, this, &MainWindow::show_workspace);
  connect(&session, &Session::review_asked, this, [this] { tabs_->setCurrentIndex(1); });
  QBoxLayout* const head = row_of({tabs_, menus}, 18);
  // A shot can be fired and ended from either workspace.
  QBoxLayout* const shot =
      row_of({commands_->button(Action::start_all), commands_->button(Action::trigger),
              commands_->button(Action::stop_recording)});
  const auto offer_start_all = [this, button = shot->itemAt(0)->widget()] {
    button->setVisible(session_.cameras.shown().size() > 1);
  };
  connect(&session.cameras, &Cameras::changed, this, offer_start_all);
  head->addWidget(last_verdict(session), 1);
  head->addLayout(shot);
  head->setStretch(1, 0);
  menus->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  head->setContentsMargins(8, 2, 8, 1);
  head->setAlignment(menus, Qt::AlignVCenter);

  QBoxLayout* const top = column_in(nullptr, {8, 2, 8, 6}, 0);
  top->addWidget(new StatusStrip(session));
  top->addSpacing(5);
  top->addWidget(notices_);
  QBoxLayout* const column = column_in(this, {}, 0);
  column->addLayout(head);
  column->addLayout(top);
  column->addWidget(workspaces_, 1);
  column->addWidget(commands_);
  offer_start_all();
  new QuestionCard(session, *commands_, *workspaces_);
  // A field would take a dropped file's URL for its text.
  for (QLineEdit* const field : findChildren<QLineEdit*>()) field->setAcceptDrops(false);

  connect(&session.rings, &Rings::updated, this, [this] {
    const RingStatus& ring = session_.rings.front();
    setWindowTitle(ring.name + ": " + state_text(ring.state) + " – Ringside");
  });
  connect(&session, &Session::report_written, this, [this](const QString& path) {
    if (QDesktopServices::openUrl(QUrl::fromLocalFile(path))) return;
    session_.log(ring::Severity::warning,
                 "no browser could be started: open the report, " + path + ", by hand");
  });
  connect(&session, &Session::saving_settings, this, [this] {
    session_.settings.geometry = saveGeometry().toBase64();
    session_.settings.layout = workspace_->save();
  });
  make_action(this, "Cancel", QKeySequence("Esc"), [this] {
    session_.controls.answer({});
    workspaces_->currentWidget()->setFocus();
  });
  restore();
}

void MainWindow::restore() {
  setWindowTitle("Ringside");
  if (!restoreGeometry(QByteArray::fromBase64(session_.settings.geometry.toLatin1()))) {
    resize(QSize(1600, 1000).boundedTo(screen()->availableSize()));
  }
  workspace_->restore(session_.settings.layout);
  show_workspace(0);
  // Only once the window manager has given the window its size.
  QTimer::singleShot(300, workspace_, &Workspace::make_room_for_picture);
}

void MainWindow::show_workspace(int index) {
  workspaces_->setCurrentIndex(index);
  for (QMenu* const menu : picture_menus_)
    menu->menuAction()->setVisible(menu == picture_menus_.at(static_cast<std::size_t>(index)));
  workspaces_->currentWidget()->setFocus();
}

void MainWindow::fill_cameras_menu(QMenu& menu) {
  menu.addAction("Add a camera…", QKeySequence::New, this,
                 [this] { open_new_camera(session_, this); });
  QAction* const remove = menu.addAction("Remove this camera's tile", this,
                                         [this] { session_.cameras.remove_front(); });
  QAction* const next = menu.addAction("Next camera", QKeySequence("N"), this, [this] {
    const QStringList& shown = session_.cameras.shown();
    session_.choose_ring(shown[(shown.indexOf(session_.rings.front().name) + 1) % shown.size()]);
    workspaces_->currentWidget()->setFocus();
  });
  menu.addSeparator();
  menu.addActions({commands_->action(Action::start_all), commands_->action(Action::stop_all)});
  menu.addSeparator();
  QAction* const others = menu.addAction("Show this host's other rings", this,
                                         [this](bool on) { session_.settings.other_rings = on; });
  others->setCheckable(true);
  others->setChecked(session_.settings.other_rings);
  const auto refresh = [this, remove, next] {
    for (QAction* const action : {remove, next})
      action->setEnabled(session_.cameras.shown().size() > 1);
  };
  connect(&session_.cameras, &Cameras::changed, this, refresh);
  refresh();
}

void MainWindow::fill_file_menu(QMenu& menu) {
  menu.addAction("Review a recording…", QKeySequence::Open, this, [this] {
    choose_file(this, "Review a recording", FileChoice::folder, session_.settings.folder, {},
                [this](const QString& path) { Q_EMIT session_.review_asked(path); });
  });
  menu.addSeparator();
  menu.addAction("Open a site…", QKeySequence("Ctrl+Shift+O"), this,
                 [this] { open_site_dialog(session_, this, false); });
  menu.addAction("Save the site…", QKeySequence("Ctrl+Shift+S"), this,
                 [this] { open_site_dialog(session_, this, true); })
      ->setEnabled(!session_.launcher.view_only());
  menu.addSeparator();
  menu.addAction("Close the console", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::fill_run_menu(QMenu& menu) {
  for (const Action action : {Action::check, Action::start, Action::stop, Action::start_sync}) {
    menu.addAction(commands_->action(action));
  }
  menu.addSeparator();
  for (const Action action :
       {Action::record, Action::arm, Action::trigger, Action::stop_recording, Action::save_last}) {
    menu.addAction(commands_->action(action));
  }
  menu.addSeparator();
  menu.addAction(notices_->acknowledge_action());
  menu.addAction("Show all alarms", QKeySequence("Shift+F2"), this,
                 [this] { open_alarm_list(session_, this); });
}

void MainWindow::fill_view_menu(QMenu& menu) {
  menu.addAction("Live", QKeySequence("Ctrl+1"), this, [this] { tabs_->setCurrentIndex(0); });
  menu.addAction("Shots", QKeySequence("Ctrl+2"), this, [this] { tabs_->setCurrentIndex(1); });
  menu.addSeparator();
  for (const QDockWidget* const dock : workspace_->docks())
    menu.addAction(dock->toggleViewAction());
  menu.addAction("Reset the layout", workspace_, &Workspace::arrange);
  menu.addSeparator();
  menu.addAction("Switch between light and dark", QKeySequence("Ctrl+T"), this, [this] {
    session_.settings.theme = theme().dark ? "light" : "dark";
    apply_theme(session_.settings.theme);
  });
  menu.addAction("Full screen", QKeySequence("F11"), this,
                 [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
}

void MainWindow::closeEvent(QCloseEvent* event) {
  const QString running = session_.left_running();
  if (running.isEmpty() || close_confirmed_ || session_.launcher.view_only()) {
    QCoreApplication::exit();
    return;
  }
  event->ignore();
  const Question::Answer leave{"Close the console", [this] {
                                 close_confirmed_ = true;
                                 close();
                               }};
  session_.controls.ask(
      {.text = "Closing leaves running: " + running, .answers = {leave}, .refusal = "Stay"});
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_path(*event).isEmpty()) accept_as_copy(*event);
}

void MainWindow::dropEvent(QDropEvent* event) {
  accept_as_copy(*event);
  session_.open_path(dropped_path(*event));
}

}  // namespace ringside::ui
