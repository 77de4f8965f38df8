#include "ui/window/views/workspace.hpp"

#include <QDockWidget>
#include <QScrollArea>
#include <algorithm>

#include "ui/cameras/views/for_front_camera.hpp"
#include "ui/cameras/views/tiles_panel.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/panels.hpp"

namespace ringside::ui {
namespace {

/// A layout of another version is passed over.
constexpr int layout_version = 1;

QWidget* scrolling(QWidget* panel) {
  auto* const area = new QScrollArea;
  area->setWidget(panel);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setMinimumWidth(panel->minimumSizeHint().width() + 12);
  area->setFocusPolicy(Qt::NoFocus);
  return area;
}

void bring_up(QDockWidget* dock) {
  dock->show();
  dock->raise();
}

}  // namespace

Workspace::Workspace(Session& session, Commands& commands, QMenu& picture_menu)
    : source_(dock("Source", scrolling(for_front_camera(session,
                                                        [&](Camera& camera) {
                                                          return make_source_panel(
                                                              session, commands, camera);
                                                        })))),
      record_(dock("Record", scrolling(make_record_panel(session, commands)))),
      consumers_(dock("Consumers", make_consumers_panel(session, commands))),
      contrast_(dock("Contrast", for_front_camera(session,
                                                  [](Camera& camera) {
                                                    return make_contrast_panel(camera.screen);
                                                  }))),
      regions_(dock("Regions", for_front_camera(session,
                                                [&](Camera& camera) {
                                                  return make_regions_panel(session, commands,
                                                                            camera);
                                                }))),
      plots_(dock("Plots", make_plots_panel(session))),
      events_(dock("Events", make_events_panel(session))),
      checklist_(dock("Go or no-go", make_checklist_panel(session))) {
  setWindowFlags(Qt::Widget);
  setDockOptions(AllowNestedDocks | AllowTabbedDocks | GroupedDragging);
  setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  setCentralWidget(new TilesPanel(session, commands, picture_menu));
  setFocusProxy(centralWidget());

  connect(&session.launcher, &Launcher::launched, this, [this](const QString& command_line) {
    if (command_line.startsWith("ringside doctor")) bring_up(checklist_);
  });
  connect(&session.cameras, &Cameras::site_opened, this, [this, &session, &commands] {
    auto* const area = static_cast<QScrollArea*>(record_->widget());
    area->takeWidget()->deleteLater();
    area->setWidget(make_record_panel(session, commands));
  });
  connect(&session.rings, &Rings::updated, this, [this, &session] {
    // Among several, a panel says whose it is.
    const QString whose =
        session.cameras.shown().size() > 1 ? " of " + session.rings.front().name : "";
    for (QDockWidget* const own : {source_, consumers_})
      own->setWindowTitle(own->objectName() + whose);
    const bool has_regions = !session.cameras.front().draft.regions().regions.empty();
    if (has_regions && !std::exchange(regions_seen_, true)) regions_->raise();
  });
  connect(&session.rings, &Rings::updated, this, &Workspace::hide_titles_under_tabs);
}

QDockWidget* Workspace::dock(const QString& title, QWidget* panel) {
  auto* const dock = new QDockWidget(title, this);
  dock->setObjectName(title);
  dock->setWidget(panel);
  return dock;
}

QList<QDockWidget*> Workspace::docks() const {
  return {source_, record_, consumers_, contrast_, regions_, plots_, events_, checklist_};
}

void Workspace::arrange() {
  for (QDockWidget* const dock : docks()) {
    dock->setFloating(false);
    removeDockWidget(dock);
  }
  addDockWidget(Qt::LeftDockWidgetArea, source_);
  addDockWidget(Qt::LeftDockWidgetArea, record_);
  addDockWidget(Qt::RightDockWidgetArea, consumers_);
  addDockWidget(Qt::RightDockWidgetArea, contrast_);
  addDockWidget(Qt::BottomDockWidgetArea, plots_);
  tabifyDockWidget(contrast_, regions_);
  for (QDockWidget* const list : {events_, checklist_}) tabifyDockWidget(plots_, list);
  for (QDockWidget* const dock : docks()) dock->show();
  plots_->raise();
  contrast_->raise();
  hide_titles_under_tabs();

  const int em = fontMetrics().height();
  resizeDocks({source_, consumers_}, {em * 17, em * 29}, Qt::Horizontal);
  const int height = window()->height();
  resizeDocks({source_, record_}, {height * 2 / 5, height * 2 / 5 + em * 3}, Qt::Vertical);
  resizeDocks({consumers_, contrast_}, {height * 23 / 100, height * 27 / 100}, Qt::Vertical);
  resizeDocks({plots_}, {height * 27 / 100}, Qt::Vertical);
}

void Workspace::restore(const QString& layout) {
  if (!restoreState(QByteArray::fromBase64(layout.toLatin1()), layout_version)) arrange();
  if (dockWidgetArea(regions_) == Qt::NoDockWidgetArea) {
    addDockWidget(Qt::RightDockWidgetArea, regions_);
    tabifyDockWidget(contrast_, regions_);
  }
  hide_titles_under_tabs();
}

void Workspace::make_room_for_picture() {
  const QSize picture = centralWidget()->size();
  if (picture.width() < width() / 4 || picture.height() < height() / 3) return arrange();
  if (picture.height() < height() / 2 && dockWidgetArea(plots_) == Qt::BottomDockWidgetArea)
    resizeDocks({plots_}, {height() * 2 / 5}, Qt::Vertical);
}

QString Workspace::save() const { return saveState(layout_version).toBase64(); }

void Workspace::hide_titles_under_tabs() {
  for (QDockWidget* const dock : docks()) {
    // A dock whose neighbours are all closed has no tab to be dragged by.
    const bool tabbed = !std::ranges::all_of(tabifiedDockWidgets(dock), &QWidget::isHidden);
    QWidget* const blank = dock->titleBarWidget();
    if (tabbed == (blank != nullptr)) continue;
    dock->setTitleBarWidget(tabbed ? new QWidget(dock) : nullptr);
    delete blank;
  }
}

}  // namespace ringside::ui
