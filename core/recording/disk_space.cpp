#include "core/recording/disk_space.hpp"

#include <sys/statvfs.h>

#include <algorithm>

namespace ringside::recording {

std::uint64_t DiskSpace::default_reserve() const noexcept {
  return std::min(std::uint64_t{1} << 30U, total / 50);
}

std::optional<DiskSpace> disk_space(const std::filesystem::path& folder) {
  struct statvfs status{};
  if (::statvfs(folder.c_str(), &status) != 0 || status.f_blocks == 0) return std::nullopt;
  return DiskSpace{.free = std::uint64_t{status.f_bavail} * status.f_frsize,
                   .total = std::uint64_t{status.f_blocks} * status.f_frsize};
}

}  // namespace ringside::recording
