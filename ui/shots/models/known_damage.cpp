#include "ui/shots/models/known_damage.hpp"

namespace ringside::ui {

void KnownDamage::note(const QString& folder, const QString& verdict) {
  {
    const std::scoped_lock lock(mutex_);
    verdicts_[folder] = verdict;
  }
  Q_EMIT found(folder, verdict);
}

std::optional<QString> KnownDamage::verdict_of(const QString& folder) const {
  const std::scoped_lock lock(mutex_);
  const auto known = verdicts_.find(folder);
  return known == verdicts_.end() ? std::nullopt : std::optional(known->second);
}

KnownDamage& known_damage() {
  static KnownDamage known;
  return known;
}

}  // namespace ringside::ui
