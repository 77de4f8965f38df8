#pragma once

#include <filesystem>
#include <functional>

#include "app/cli/command.hpp"

namespace ringside::cli {

/// Does a command's work on a recording. Given the folder of a shot, it does it on each camera's,
/// whose name it then passes, and gathers their results under `recordings`. A camera that recorded
/// nothing makes the status `if_absent`. If the work makes a `copy` of the shot, that is what is
/// judged.
Exit for_each_camera(Invocation& invocation, const std::filesystem::path& folder, Exit if_absent,
                     const std::function<Exit(const std::filesystem::path& recording,
                                              const std::string& camera)>& work,
                     const std::filesystem::path& copy = {});

}  // namespace ringside::cli
