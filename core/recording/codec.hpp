#pragma once

#include <span>
#include <vector>

#include "core/recording/records.hpp"

namespace ringside::recording {

struct Encoded {
  Codec codec = Codec::none;
  std::size_t size = 0;
};

/// Compresses into `out`, of `raw`'s size, or copies if that is no smaller.
[[nodiscard]] Encoded encode(PixelFormat format, std::span<const std::byte> raw,
                             std::span<std::byte> out, std::vector<std::byte>& scratch);

/// False unless `stored` decompresses to just the size of `raw`.
[[nodiscard]] bool decode(Codec codec, PixelFormat format, std::span<const std::byte> stored,
                          std::span<std::byte> raw);

}  // namespace ringside::recording
