#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/files/read/clip.hpp"

namespace ringside::files {

/// The files of a folder that are its frames, in order. Warns of images that it leaves out.
/// `read_frame_names` explains `last_is_signed`, which is nothing if no header tells.
[[nodiscard]] std::vector<std::filesystem::path> frame_files_in(const std::filesystem::path& folder,
                                                                std::optional<bool> last_is_signed,
                                                                const ClipOptions& options);

}  // namespace ringside::files
