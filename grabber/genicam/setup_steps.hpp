#pragma once

#include "grabber/genicam/features.hpp"

namespace ringside::grabber {

/// A profile as features, in an order that cameras accept.
struct SetupSteps {
  std::vector<frame::Feature> presets;  ///< They overwrite every other setting.
  std::vector<frame::Feature>
      clearing;  ///< They make room for the rest, where the camera has them.
  std::vector<frame::Feature> settings;
};

[[nodiscard]] SetupSteps steps_for(const frame::Profile& profile, const Features& camera);

}  // namespace ringside::grabber
