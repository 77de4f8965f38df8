#pragma once

#include <limits>
#include <span>
#include <vector>

#include "core/readings/regions.hpp"
#include "core/readings/samples.hpp"

namespace ringside::readings {

/// No value lies outside these.
struct Reach {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
};

/// Applies a calibration to the pixels of one picture. A colour pixel is the mean of its channels.
class Correction {
 public:
  /// Throws if one of the calibration's images has another size.
  Correction(const ImageLayout& image, Calibration calibration);
  Correction(const Correction&) = delete;
  Correction& operator=(const Correction&) = delete;
  ~Correction() = default;

  [[nodiscard]] const Calibration& calibration() const noexcept { return calibration_; }
  [[nodiscard]] const Grid& grid() const noexcept { return grid_; }
  /// The pixels of that region, less the bad ones. Throws if it does not fit the picture.
  [[nodiscard]] std::vector<Run> runs_in(const Region& region) const;

  /// Has `level` cover these runs too, and perhaps the pixels around them.
  void want(std::span<const Run> runs, bool with_neighbours);
  /// Call after the last `want`. Throws if the dark or the flat frame is unusable there.
  void settle();

  /// Subtracts the dark frame and divides by the flat one, at the pixels that are wanted.
  void level(const Samples& samples) noexcept;
  [[nodiscard]] const double* levelled() const noexcept { return levelled_.data(); }
  /// From levelled counts to the unit, in place.
  void convert(std::span<double> values) const noexcept;
  /// In the unit, of pixels that reach so far in counts. Call it after `settle`.
  [[nodiscard]] Reach reach(Reach counts) const;

 private:
  void check_size(const ImageInput& input) const;

  Calibration calibration_;
  std::vector<bool> bad_;
  Grid grid_;
  std::vector<double> flat_;      ///< Scaled to a mean of 1.
  std::vector<double> by_count_;  ///< The table at each count, where counts stay whole and few.
  std::vector<bool> wanted_;
  std::vector<Run> runs_;
  std::vector<double> levelled_;
};

}  // namespace ringside::readings
