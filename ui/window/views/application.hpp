#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "core/site/site.hpp"

namespace ringside::ui {

struct ConsoleOptions {
  std::vector<std::string> rings{};
  std::optional<site::Site> site{};
  std::filesystem::path recording{};
  bool demo = false;
  bool view_only = false;
};

/// Shows the console until it is closed or `stop` is requested. Returns what it leaves running, in
/// words. Throws if there is no display.
[[nodiscard]] std::string run_console(const ConsoleOptions& options, const std::stop_token& stop);

}  // namespace ringside::ui
