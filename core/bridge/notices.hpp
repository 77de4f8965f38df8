#pragma once

#include <functional>
#include <string>

namespace ringside::bridge {

/// Who hears what a bridge has to tell while it runs. Both must be set.
struct Notices {
  std::function<void(const std::string& sentence)> note;
  std::function<void(const std::string& sentence)> alarm;
};

}  // namespace ringside::bridge
