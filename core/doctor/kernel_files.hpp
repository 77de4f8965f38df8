#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "core/base/text.hpp"

// The first value in a file of /proc or /sys, or nothing if it cannot be read.
namespace ringside::doctor {

[[nodiscard]] inline std::optional<std::uint64_t> kernel_number(const std::filesystem::path& file) {
  std::uint64_t number = 0;
  if (std::ifstream(file) >> number) return number;
  return std::nullopt;
}

[[nodiscard]] inline std::string kernel_word(const std::filesystem::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return printable(word);
}

}  // namespace ringside::doctor
