#pragma once

#include <QStringList>

#include "core/site/settings.hpp"

namespace ringside::ui {

/// As a flag takes it: "0.5s".
[[nodiscard]] std::string seconds_value(double seconds);

/// The arguments of one run of `ringside`, from Qt's text. A flag that the command lacks throws.
class CommandLine {
 public:
  explicit CommandLine(std::string_view command) : line_(command) {}

  CommandLine& argument(const QString& value);
  CommandLine& toggle(std::string_view name);
  /// Adds nothing if the value is empty.
  CommandLine& flag(std::string_view name, const QString& value);
  CommandLine& number(std::string_view name, double value);
  CommandLine& seconds(std::string_view name, double seconds);
  /// Passes over those that the command does not have.
  CommandLine& with(const site::Settings& settings);

  [[nodiscard]] std::string_view verb() const { return line_.command().name; }
  [[nodiscard]] const std::vector<std::string>& words() const { return line_.words(); }
  /// As one would type it at a shell.
  [[nodiscard]] QString text() const;

 private:
  flags::CommandLine line_;
};

}  // namespace ringside::ui
