#pragma once

#include <cstdint>

namespace ringside {

/// A region of an image, in pixels from its top left corner.
struct Roi {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

}  // namespace ringside
