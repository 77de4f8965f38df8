#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QRegularExpression>
#include <QTextBrowser>
#include <QTextTable>
#include <QTreeWidget>
#include <set>

#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/theme.hpp"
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

class ManualPages : public QTextBrowser {
 public:
  ManualPages() {
    setAccessibleName("Manual");
    setOpenExternalLinks(true);
    document()->setDocumentMargin(14);
    connect(this, &QTextBrowser::sourceChanged, this, &ManualPages::rule_tables);
  }

  /// The pictures are of the window that the reader already has.
  QVariant loadResource(int type, const QUrl& name) override {
    static const QRegularExpression picture(R"(!\[.*\]\(.*\))");
    return QString::fromUtf8(QTextBrowser::loadResource(type, name).toByteArray()).remove(picture);
  }

 private:
  void rule_tables() {
    for (QTextFrame* const frame : document()->rootFrame()->childFrames()) {
      auto* const table = qobject_cast<QTextTable*>(frame);
      if (table == nullptr) continue;
      QTextTableFormat format = table->format();
      format.setBorderCollapse(true);
      format.setBorderBrush(theme().line);
      format.setCellPadding(5);
      format.setTopMargin(6);
      format.setBottomMargin(6);
      table->setFormat(format);
    }
  }
};

}  // namespace

void open_key_list(QWidget* window) {
  auto* const list = new QTreeWidget;
  list->setAccessibleName("Keys");
  list->setHeaderLabels({"Key", "What it does"});
  list->setRootIsDecorated(false);
  list->header()->resizeSection(0, 130);
  // The function keys run a shot, so they come first.
  std::set<std::tuple<bool, int, QString, QString>> rows;
  for (const QAction* const action : window->findChildren<QAction*>()) {
    const QKeySequence keys = action->shortcut();
    if (keys.isEmpty()) continue;
    const bool is_function_key = keys[0].key() >= Qt::Key_F1 && keys[0].key() <= Qt::Key_F12;
    rows.emplace(!is_function_key, is_function_key ? keys[0].key() : keys[0].toCombined(),
                 keys.toString(QKeySequence::NativeText), action->text().remove('&'));
  }
  for (const auto& [later, order, keys, text] : rows) new QTreeWidgetItem(list, {keys, text});
  new QTreeWidgetItem(list, {"Arrows", "Move the selected region; with Shift, its third corner"});
  show_with_close(new Dialog(window, "The keys"), list, {520, 560});
}

void open_manual(QWidget* window) {
  auto* const pages = new ManualPages;
  pages->setSource(QUrl("qrc:/docs/console.md"));
  show_with_close(new Dialog(window, "The manual"), pages, {820, 620});
}

}  // namespace ringside::ui
