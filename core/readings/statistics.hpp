#pragma once

#include <optional>

#include "core/readings/samples.hpp"
#include "ringside/roi.hpp"

namespace ringside::readings {

/// Of the finite samples of a region, all channels together.
struct Statistics {
  double mean = 0;
  double deviation = 0;
  double min = 0;
  double max = 0;
};

/// Each costs a pass over the region. What is not wanted stays 0.
struct Wanted {
  bool mean = true;
  bool deviation = true;
  bool extremes = true;
};

/// The region lies within the image. Nothing if it has no finite sample.
[[nodiscard]] std::optional<Statistics> statistics_of(const Samples& samples, const Roi& region,
                                                      Wanted wanted = {});
/// Of the whole image.
[[nodiscard]] std::optional<double> mean_of(const Samples& samples);
/// The mean absolute difference between two images of one layout, whose samples are all finite.
[[nodiscard]] double mean_change(const Samples& now, const std::byte* before);

}  // namespace ringside::readings
