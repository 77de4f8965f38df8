#pragma once

#include <string_view>

#include "ringside/image.hpp"

namespace ringside::profile {

/// A format that cameras send and rings do not hold. The grabber turns it into `stored`.
struct WireFormat {
  enum class Coding : std::uint8_t {
    renamed,     ///< The bytes are those of `stored` already.
    yuv,         ///< Groups of pixels that share their colour, as `group` spells them.
    msb_stream,  ///< A stream of bits, highest first.
  };

  std::string_view name;
  std::uint32_t number;  ///< The standard's, or 0 if it has none.
  PixelFormat stored;
  Coding coding;
  std::uint32_t bits;  ///< For each pixel.
  std::string_view group{};

  [[nodiscard]] constexpr std::uint64_t bytes_of(std::uint64_t pixels) const noexcept {
    return ((pixels * bits) + 7) / 8;
  }
  /// False if the two are only different names for one format.
  [[nodiscard]] constexpr bool differs_from(const WireFormat& other) const noexcept {
    return group.empty() ? name != other.name : group != other.group;
  }
};

/// By its name in any letter case, or else by a number that is not 0. Null if there is none.
[[nodiscard]] const WireFormat* find_wire_format(std::string_view name, std::uint64_t number = 0);

}  // namespace ringside::profile
