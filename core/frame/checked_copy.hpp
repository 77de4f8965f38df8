#pragma once

#include <algorithm>
#include <cstring>

#include "ringside/frame.hpp"

namespace ringside::frame {

/// Copies `from` to the start of `to`, and returns the checksum of the copy. Each piece is summed
/// while it is still in the second-level cache.
[[nodiscard]] inline std::uint32_t checked_copy(std::span<const std::byte> from,
                                                std::span<std::byte> to) noexcept {
  constexpr std::size_t piece_bytes = std::size_t{128} << 10U;
  std::uint32_t sum = 0;
  for (std::size_t done = 0; done < from.size(); done += piece_bytes) {
    const auto piece = to.subspan(done, std::min(piece_bytes, from.size() - done));
    std::memcpy(piece.data(), &from[done], piece.size());
    sum = checksum(piece, sum);
  }
  return sum;
}

}  // namespace ringside::frame
