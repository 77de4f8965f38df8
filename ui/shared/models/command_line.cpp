#include "ui/shared/models/command_line.hpp"

#include <QLocale>
#include <QRegularExpression>

namespace ringside::ui {
namespace {

QString plain_number(double value) {
  return QString::number(value, 'f', QLocale::FloatingPointShortest);
}

}  // namespace

std::string seconds_value(double seconds) { return plain_number(seconds).toStdString() + 's'; }

CommandLine& CommandLine::argument(const QString& value) {
  line_.argument(value.toStdString());
  return *this;
}

CommandLine& CommandLine::toggle(std::string_view name) {
  line_.toggle(name);
  return *this;
}

CommandLine& CommandLine::flag(std::string_view name, const QString& value) {
  if (!value.isEmpty()) line_.flag(name, value.toStdString());
  return *this;
}

CommandLine& CommandLine::number(std::string_view name, double value) {
  return flag(name, plain_number(value));
}

CommandLine& CommandLine::seconds(std::string_view name, double seconds) {
  return flag(name, QString::fromStdString(seconds_value(seconds)));
}

CommandLine& CommandLine::with(const site::Settings& settings) {
  settings.add_to(line_);
  return *this;
}

QString CommandLine::text() const {
  static const QRegularExpression harmless(R"(\A[A-Za-z0-9_@%+=:,./-]+\z)");
  QString line = "ringside";
  for (const std::string& bytes : words()) {
    QString word = QString::fromStdString(bytes);
    line += ' ' +
            (harmless.match(word).hasMatch() ? word : '\'' + word.replace('\'', R"('\'')") + '\'');
  }
  return line;
}

}  // namespace ringside::ui
