#pragma once

#include <QDir>
#include <cstdint>
#include <functional>

class QWidget;

namespace ringside::ui {

enum class FileChoice : std::uint8_t { open, folder, save };
/// Opens a file dialog that blocks nothing. A name to save under gets the chosen filter's suffix.
void choose_file(QWidget* parent, const QString& title, FileChoice choice, const QString& start,
                 const QString& filters, std::function<void(const QString& path)> chosen);
/// A path as someone typed it, which may start with "~", or from the folder `from`.
[[nodiscard]] QString typed_path(QString text, const QDir& from = QDir::home());
/// FOLDER/STEM-20250131-142502-123.
[[nodiscard]] QString dated_path(const QString& folder, const QString& stem);

}  // namespace ringside::ui
