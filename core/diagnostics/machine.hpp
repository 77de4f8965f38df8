#pragma once

#include <filesystem>
#include <vector>

#include "core/diagnostics/finding.hpp"

namespace ringside::diagnostics {

/// Checks the settings of this machine that bear on rings. /sys and /etc are read below `root`.
[[nodiscard]] std::vector<Finding> check_machine(const std::filesystem::path& root = "/");

}  // namespace ringside::diagnostics
