#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QTextBrowser>
#include <QTreeWidget>
#include <set>

#include "ui/shared/views/parts.hpp"
#include "ui/window/views/dialogs.hpp"

namespace ringside::ui {
namespace {

void show_with_close(Dialog* dialog, QWidget* content, QSize size) {
  QBoxLayout* const column = dialog->lay_out_column();
  column->addWidget(content);
  column->addLayout(row_of({nullptr, dialog->closer("Close")}));
  dialog->resize(size);
  dialog->show();
}

}  // namespace

void open_key_list(QWidget* window) {
  auto* const list = new QTreeWidget;
  list->setAccessibleName("Keys");
  list->setHeaderLabels({"Key", "What it does"});
  list->setRootIsDecorated(false);
  list->header()->resizeSection(0, 130);
  std::set<QStringList> listed;
  for (const QAction* const action : window->findChildren<QAction*>()) {
    const QStringList row{action->shortcut().toString(QKeySequence::NativeText),
                          action->text().remove('&')};
    if (!row.front().isEmpty() && listed.insert(row).second) new QTreeWidgetItem(list, row);
  }
  new QTreeWidgetItem(list, {"Arrows", "Move the selected region; with Shift, its third corner"});
  show_with_close(new Dialog(window, "The keys"), list, {520, 560});
}

void open_manual(QWidget* window) {
  auto* const pages = new QTextBrowser;
  pages->setAccessibleName("Manual");
  pages->setOpenExternalLinks(true);
  pages->setSource(QUrl("qrc:/docs/console.md"));
  show_with_close(new Dialog(window, "The manual"), pages, {820, 620});
}

}  // namespace ringside::ui
