#include "core/shot/disk_room.hpp"

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/recording/disk_space.hpp"
#include "core/recording/format.hpp"

namespace ringside::shot {

std::optional<std::uint64_t> space_above_reserve(const std::filesystem::path& folder,
                                                 std::optional<std::uint64_t> reserve) {
  const auto space = recording::disk_space(folder);
  if (!space) return std::nullopt;
  return space->free - std::min(space->free, reserve.value_or(space->default_reserve()));
}

void check_space(const std::filesystem::path& folder, const ImageLayout& image,
                 std::optional<std::uint64_t> reserve) {
  const auto space = recording::disk_space(folder);
  if (!space || space_above_reserve(folder, reserve) >= disk_bytes_per_frame(image)) return;
  throw failure(
      "the disk of {} has {} free, of which {} is kept in reserve: free some space, or lower "
      "--reserve",
      in_quotes(folder.string()), format_size(space->free),
      format_size(reserve.value_or(space->default_reserve())));
}

std::uint64_t disk_bytes_per_frame(const ImageLayout& image) noexcept {
  return image.size() + recording::format::record_size;
}

}  // namespace ringside::shot
