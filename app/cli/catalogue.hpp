#pragma once

#include <span>
#include <string_view>

namespace ringside::cli {

struct CatalogueEntry {
  std::string_view name;
  std::string_view program;  ///< Which of the programs that lie side by side holds the command.
  std::string_view summary;
};

/// Every command, in the order of the help.
[[nodiscard]] std::span<const CatalogueEntry> catalogue() noexcept;

}  // namespace ringside::cli
