#pragma once

#include <QJsonObject>

#include "ui/shared/models/table_model.hpp"

namespace ringside::ui {

/// The outcome of the last go/no-go check.
class Checklist : public TableModel {
  Q_OBJECT

 public:
  enum ColumnIndex : std::uint8_t { name, verdict, reason };
  enum class State : std::uint8_t { unchecked, checking, go, no_go };

  Checklist();

  void begin();
  /// Takes what `ringside doctor --json` printed.
  void show(const QJsonObject& result);
  void clear();

  [[nodiscard]] State state() const { return state_; }
  /// The names of the checks that failed: "memory, disk speed".
  [[nodiscard]] QString objections() const;
  [[nodiscard]] QString first_reason() const { return checks_.at(0).reason; }
  [[nodiscard]] std::optional<int> suggested_slots() const { return suggested_slots_; }

  [[nodiscard]] int rows() const override { return static_cast<int>(checks_.size()); }
  [[nodiscard]] Cell cell(int row, int column) const override;

 Q_SIGNALS:
  void changed();

 private:
  struct Check {
    QString name;
    bool ok = false;
    QString reason;
  };
  void replace(State state, std::vector<Check> checks);

  State state_ = State::unchecked;
  std::vector<Check> checks_;
  std::optional<int> suggested_slots_;
};

}  // namespace ringside::ui
