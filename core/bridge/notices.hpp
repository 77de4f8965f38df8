#pragma once

#include <functional>
#include <string>

namespace ringside::bridge {

using Hearer = std::function<void(const std::string& sentence)>;

/// Passes a sentence to the caller's `on_note` or `on_alarm`, which need not be set.
inline void tell(const Hearer& hearer, const std::string& sentence) {
  if (hearer) hearer(sentence);
}

}  // namespace ringside::bridge
