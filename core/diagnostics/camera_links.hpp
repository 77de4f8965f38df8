#pragma once

#include <filesystem>
#include <vector>

#include "core/diagnostics/finding.hpp"

namespace ringside::diagnostics {

/// Checks what GigE Vision and USB3 Vision cameras need of this machine: socket buffers, the MTU
/// and USB memory. It only reads /proc and /sys, below `root`, and looks for no camera.
[[nodiscard]] std::vector<Finding> check_camera_links(const std::filesystem::path& root = "/");

}  // namespace ringside::diagnostics
