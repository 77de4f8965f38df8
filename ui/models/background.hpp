#pragma once

#include <QByteArray>
#include <QString>
#include <functional>

class QObject;

namespace ringside::ui {

/// Runs `work` off the window's thread, then `done` on it, unless `context` has gone by then.
/// `done` gets the sentence of whatever `work` threw, or an empty string.
void in_background(QObject* context, std::function<void()> work,
                   std::function<void(const QString& error)> done);

/// Writes a file whole or not at all, making its folder if need be. Throws.
void write_file(const QString& path, const QByteArray& bytes);

}  // namespace ringside::ui
