#include "ui/models/background.hpp"

#include <QCoreApplication>
#include <QDir>
#include <QFileInfo>
#include <QPointer>
#include <QSaveFile>
#include <QThreadPool>

#include "core/os/errors.hpp"
#include "core/os/text.hpp"
#include "ui/models/wording.hpp"

namespace ringside::ui {

void in_background(QObject* context, std::function<void()> work,
                   std::function<void(const QString& error)> done) {
  QThreadPool::globalInstance()->start(
      [guard = QPointer<QObject>(context), work = std::move(work), done = std::move(done)] {
        QString error;
        try {
          work();
        } catch (const std::exception& thrown) {
          error = qt_text(thrown.what());
        }
        QMetaObject::invokeMethod(
            QCoreApplication::instance(),
            [guard, done, error] {
              if (!guard.isNull()) done(error);
            },
            Qt::QueuedConnection);
      });
}

void write_file(const QString& path, const QByteArray& bytes) {
  QDir().mkpath(QFileInfo(path).absolutePath());
  QSaveFile file(path);
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.commit()) {
    throw failure("cannot write {} ({}): choose another place", in_quotes(path.toStdString()),
                  file.errorString().toLower().toStdString());
  }
}

}  // namespace ringside::ui
