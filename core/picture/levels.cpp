#include "core/picture/levels.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace ringside::picture {

std::optional<double> ceiling_of(const frame::FormatTraits& traits) {
  const auto range = frame::range_of(traits);
  return range ? std::optional(range->second) : std::nullopt;
}

Levels full_levels(const frame::FormatTraits& traits) {
  const auto [low, high] = frame::range_of(traits).value_or(std::pair(0.0, 1.0));
  return {low, high};
}

void gather_values(const readings::Samples& samples, const Roi& region,
                   std::vector<double>& values) {
  constexpr double enough_pixels = 16'384;
  const auto pixels = static_cast<double>(samples.width * samples.height);
  // An odd step meets every colour of a Bayer mosaic.
  const std::size_t step = static_cast<std::size_t>(std::sqrt(pixels / enough_pixels)) | 1U;
  samples.visit([&](const auto* first) {
    for (std::size_t y = region.y; y < region.y + region.height; y += step) {
      for (std::size_t x = region.x; x < region.x + region.width; x += step) {
        const auto* const pixel = first + (y * samples.row_size()) + (x * samples.channels());
        std::copy_if(pixel, pixel + samples.channels(), std::back_inserter(values),
                     [](double value) { return std::isfinite(value); });
      }
    }
  });
}

Levels automatic_levels(std::vector<double>& values, const frame::FormatTraits& traits) {
  if (values.empty()) return full_levels(traits);
  const auto ranked = [&values](std::size_t rank) {
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
    return values[rank];
  };
  for (const std::size_t outliers : {values.size() / 1000, std::size_t{0}}) {
    const Levels levels{.low = ranked(outliers), .high = ranked(values.size() - 1 - outliers)};
    if (levels.low < levels.high) return levels;
  }
  return full_levels(traits);
}

}  // namespace ringside::picture
