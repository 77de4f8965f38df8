#pragma once

#include <span>
#include <string_view>

namespace ringside::cli {

struct CatalogueEntry {
  std::string_view name;     ///< One word, or a group's word and a second.
  std::string_view program;  ///< Which of the programs that lie side by side holds the command.
  std::string_view summary;
  /// Only a group has one here; a command declares its own with its flags.
  std::string_view group_example{};

  [[nodiscard]] bool is_group() const noexcept { return !group_example.empty(); }
};

/// Every command, in the order of the help.
[[nodiscard]] std::span<const CatalogueEntry> catalogue() noexcept;

}  // namespace ringside::cli
