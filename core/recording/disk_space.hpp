#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace ringside::recording {

struct DiskSpace {
  std::uint64_t free = 0;
  std::uint64_t total = 0;

  /// What the archiver leaves free unless told otherwise: 1 GiB, or 2% of a small disk.
  [[nodiscard]] std::uint64_t default_reserve() const noexcept;
};

/// Nothing if the file system does not say.
[[nodiscard]] std::optional<DiskSpace> disk_space(const std::filesystem::path& folder);

}  // namespace ringside::recording
