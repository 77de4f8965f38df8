#pragma once

#include <stop_token>

namespace ringside::cli {

/// Turns SIGINT and SIGTERM into a stop request, made from an ordinary thread. A second SIGINT
/// after a second or more ends the process, for a stop that hangs.
[[nodiscard]] std::stop_token stop_on_signals();

}  // namespace ringside::cli
