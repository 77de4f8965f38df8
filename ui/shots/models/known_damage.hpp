#pragma once

#include <QObject>
#include <map>
#include <mutex>
#include <optional>

namespace ringside::ui {

/// The shots whose damage shows only when their bytes are read. It overrules their indexes until
/// the console closes.
class KnownDamage : public QObject {
  Q_OBJECT

 public:
  void note(const QString& folder, const QString& verdict);
  /// From any thread.
  [[nodiscard]] std::optional<QString> verdict_of(const QString& folder) const;

 Q_SIGNALS:
  void found(const QString& folder, const QString& verdict);

 private:
  mutable std::mutex mutex_;
  std::map<QString, QString> verdicts_;
};

/// The process's own, as threads that read shots may outlive the window.
[[nodiscard]] KnownDamage& known_damage();

}  // namespace ringside::ui
