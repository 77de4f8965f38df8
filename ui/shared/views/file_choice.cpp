#include "ui/shared/views/file_choice.hpp"

#include <QDateTime>
#include <QFileDialog>

namespace ringside::ui {
namespace {

/// Each of the dialog's filters has the form "Words (*.suffix)".
QString unused_path(const QString& typed, const QFileDialog& dialog) {
  QString suffix = QFileInfo(typed).suffix();
  QString stem = typed;
  if (dialog.nameFilters().join(' ').contains("*." + suffix + ')')) {
    stem.chop(suffix.size() + 1);
  } else {
    suffix = dialog.selectedNameFilter().section("*.", 1).chopped(1);
  }
  QString path = stem + '.' + suffix;
  for (int repeat = 2; QFileInfo::exists(path); ++repeat) {
    path = stem + QString("-%1.").arg(repeat) + suffix;
  }
  return path;
}

}  // namespace

void choose_file(QWidget* parent, const QString& title, FileChoice choice, const QString& start,
                 const QString& filters, std::function<void(const QString& path)> chosen) {
  auto* const dialog = new QFileDialog(parent->window(), title, start, filters);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(choice == FileChoice::folder ? QFileDialog::Directory
                                                   : QFileDialog::ExistingFile);
  if (choice == FileChoice::save) {
    dialog->setFileMode(QFileDialog::AnyFile);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    // The question about replacing a file would be modal; a taken name gets a number instead.
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
  }
  QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                   [dialog, choice, chosen = std::move(chosen)](const QString& path) {
                     chosen(choice == FileChoice::save ? unused_path(path, *dialog) : path);
                   });
  dialog->show();
}

QString typed_path(QString text, const QDir& from) {
  if (text == "~" || text.startsWith("~/")) text.replace(0, 1, QDir::homePath());
  return QDir::cleanPath(from.absoluteFilePath(text));
}

QString dated_path(const QString& folder, const QString& stem) {
  return (QFileInfo(folder).isDir() ? QDir(folder) : QDir::home())
      .filePath(stem + QDateTime::currentDateTime().toString("-yyyyMMdd-HHmmss-zzz"));
}

}  // namespace ringside::ui
