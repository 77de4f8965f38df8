#include "ui/setup/models/feature_setter.hpp"

namespace ringside::ui {

void FeatureSetter::set(const QString& feature, const QString& value) {
  waiting_[feature] = value;
  if (!setting_) set_next();
}

CommandLine FeatureSetter::command(const QString& feature, const QString& value) const {
  return CommandLine("set").flag("--ring", ring_).argument(feature + '=' + value);
}

void FeatureSetter::set_next() {
  setting_ = !waiting_.empty();
  if (!setting_) return;
  const auto next = waiting_.extract(waiting_.begin());
  launcher_.run(command(next.key(), next.mapped()), ring_, [this](const Outcome& outcome) {
    Q_EMIT answered(outcome.error);
    set_next();
  });
}

}  // namespace ringside::ui
