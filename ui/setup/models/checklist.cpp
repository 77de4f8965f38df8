#include "ui/setup/models/checklist.hpp"

#include <QJsonArray>

namespace ringside::ui {

Checklist::Checklist()
    : TableModel({{"Check", false, "What the next shot needs"},
                  {"Verdict", false, "One no-go makes Start, Record and Arm ask first"},
                  {"Reason", false, "What was found, and the remedy"}}) {}

void Checklist::begin() {
  suggested_slots_.reset();
  replace(State::checking, {});
}

void Checklist::clear() {
  suggested_slots_.reset();
  replace(State::unchecked, {});
}

void Checklist::show(const QJsonObject& result) {
  std::vector<Check> checks;
  for (const auto& entry : result["checks"].toArray()) {
    const QJsonObject check = entry.toObject();
    const QString remedy = check["remedy"].toString();
    checks.push_back(
        {.name = check["name"].toString(),
         .ok = check["ok"].toBool(),
         .reason = check["text"].toString() + (remedy.isEmpty() ? "" : ": " + remedy)});
  }
  if (const int slots = result["suggested_slots"].toInt(); slots > 0) suggested_slots_ = slots;
  if (!result["go"].isBool()) {
    clear();
    return;
  }
  replace(result["go"].toBool() ? State::go : State::no_go, std::move(checks));
}

void Checklist::replace(State state, std::vector<Check> checks) {
  std::stable_partition(checks.begin(), checks.end(), [](const Check& check) { return !check.ok; });
  beginResetModel();
  state_ = state;
  checks_ = std::move(checks);
  endResetModel();
  Q_EMIT changed();
}

QString Checklist::objections() const {
  QStringList names;
  for (const Check& check : checks_) {
    if (!check.ok) names << check.name;
  }
  return names.join(", ");
}

TableModel::Cell Checklist::cell(int row, int column) const {
  const Check& check = checks_.at(row);
  if (column == verdict) {
    return {.text = check.ok ? "go" : "no-go", .tone = check.ok ? Tone::good : Tone::alarm};
  }
  return {.text = sentence_case(column == name ? check.name : check.reason)};
}

}  // namespace ringside::ui
