#pragma once

#include "app/cli/command.hpp"

namespace ringside::cli {

/// Runs the command that the arguments name: here, or in the sibling program that holds it.
[[nodiscard]] Exit dispatch(int argc, char** argv) noexcept;

}  // namespace ringside::cli
