#pragma once

#include <functional>
#include <stop_token>

#include "core/site/processes.hpp"

namespace ringside::site {

struct Change {
  enum class State : std::uint8_t { started, running, stopped, failed };

  Process process;
  State state = State::failed;
  std::optional<pid_t> pid{};
  std::string reason{};  ///< Why it failed, and what to do.
};
[[nodiscard]] std::string_view to_string(Change::State state) noexcept;

struct Switching {
  std::filesystem::path program;  ///< `ringside`.
  Duration timeout = std::chrono::seconds(30);
  std::stop_token stop{};
};

/// Starts whatever is not running, detached and logged, and waits until each is ready or has
/// failed.
[[nodiscard]] std::vector<Change> bring_up(const Site& site, const Switching& how);
/// Ends any shot, and then stops the sources before their consumers, which so get every frame.
/// No mistake in the file, or in one that it names, keeps a site from being stopped.
[[nodiscard]] std::vector<Change> bring_down(
    const std::filesystem::path& file, const Switching& how,
    const std::function<void(const std::string& sentence)>& on_warning);

}  // namespace ringside::site
