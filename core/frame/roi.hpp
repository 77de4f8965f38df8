#pragma once

#include <optional>
#include <string_view>

#include "ringside/image.hpp"
#include "ringside/roi.hpp"

// Both throw an `Error` of kind `bad_input`.
namespace ringside::frame {

/// "X,Y,W,H", with a width and a height above zero.
[[nodiscard]] Roi parse_roi(std::string_view text);
/// The wanted region, if it is a part of the image; without one, the whole image.
[[nodiscard]] Roi roi_within(const ImageLayout& image, const std::optional<Roi>& wanted);

}  // namespace ringside::frame
