#pragma once

#include <map>

#include "ui/shared/models/launcher.hpp"

namespace ringside::ui {

/// Changes a running camera, one command at a time, so that the last value is the one that stays.
class FeatureSetter : public QObject {
  Q_OBJECT

 public:
  FeatureSetter(QString ring, Launcher& launcher) : ring_(std::move(ring)), launcher_(launcher) {}

  void set(const QString& feature, const QString& value);
  [[nodiscard]] CommandLine command(const QString& feature, const QString& value) const;

 Q_SIGNALS:
  /// `error` is empty if the camera took it.
  void answered(const QString& error);

 private:
  void set_next();

  QString ring_;
  Launcher& launcher_;
  std::map<QString, QString> waiting_;
  bool setting_ = false;
};

}  // namespace ringside::ui
