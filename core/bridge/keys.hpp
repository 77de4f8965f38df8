#pragma once

#include <filesystem>
#include <string>
#include <vector>

// CURVE keys, each as its 40 characters of Z85. The readers throw for a file that is not right.
namespace ringside::bridge {

struct KeyPair {
  std::string public_key;
  std::string secret_key;
};

[[nodiscard]] KeyPair read_key_pair(const std::filesystem::path& secret_file);
/// One or more.
[[nodiscard]] std::vector<std::string> read_public_keys(const std::filesystem::path& file);

}  // namespace ringside::bridge
