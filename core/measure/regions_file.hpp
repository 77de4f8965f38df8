#pragma once

#include <filesystem>

#include "core/readings/regions.hpp"
#include "ringside/frame.hpp"

namespace ringside::measure {

[[nodiscard]] std::string regions_text(const std::filesystem::path& file);
/// Reads a regions file and the files that it names, whose relative paths start from its folder.
[[nodiscard]] readings::Regions load_regions(const std::filesystem::path& file);

/// Adds the calibration that the stream's file came with, such as a FLIR camera's, unless the
/// regions have a gain or a table of their own. An offset is added to its values.
[[nodiscard]] readings::Regions with_files_calibration(readings::Regions regions,
                                                       const StreamInfo& stream);

}  // namespace ringside::measure
