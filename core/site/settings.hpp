#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/flags/command_line.hpp"
#include "core/toml/value.hpp"
#include "ringside/types.hpp"

// From a site file's keys to the flags of commands.
namespace ringside::profile {
struct Choice;
}

namespace ringside::site {

enum class Checks : std::uint8_t { words, files_too };

struct Setting : flags::Given {
  std::string place{};  ///< "FILE:LINE".
};

struct Settings : std::vector<Setting> {
  /// The last with that flag; null if there is none.
  [[nodiscard]] const Setting* find(std::string_view flag) const noexcept;
  [[nodiscard]] std::optional<std::string> value(std::string_view flag) const;
  /// Replaces any with that flag; nothing removes them. A flag that takes no value has "".
  void set(std::string_view flag, std::optional<std::string> value);
  /// Passes over those that the command does not have.
  void add_to(flags::CommandLine& line) const;
};

/// The profile, size, format and rate among a grabber's settings.
[[nodiscard]] profile::Choice frames_chosen_in(const Settings& source);

/// "--server-key", whether the key has dashes or underscores, and whatever its letters' case.
[[nodiscard]] std::string flag_of(const TomlValue& value);
/// Starts from `folder`, or from the home folder after "~/".
[[nodiscard]] std::filesystem::path resolve(const std::filesystem::path& folder,
                                            const std::string& path);
/// Adds a key's value, or its list of values, having checked each as its flag's shape asks.
void add_setting(Settings& settings, const flags::Flag& flag, const TomlValue& value,
                 const std::filesystem::path& folder, Checks checks);

}  // namespace ringside::site
