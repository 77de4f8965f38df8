#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/readings/correction.hpp"
#include "core/readings/count_totals.hpp"
#include "core/readings/moments.hpp"

namespace ringside::readings {

/// Measures the regions of one picture. It takes all its memory beforehand.
class Gauge {
 public:
  Gauge(const ImageLayout& image, Calibration calibration);

  /// Its readings go to the values from `first_value` on. Returns how many pixels it has.
  std::uint64_t add(const Region& region, std::size_t first_value);
  /// Call after the last `add`.
  void settle() { correction_.settle(); }

  [[nodiscard]] const Calibration& calibration() const noexcept {
    return correction_.calibration();
  }
  /// Of one of its readings, by its place among the values. Call it after `settle`.
  [[nodiscard]] std::optional<Reach> reach_of(std::size_t value) const;

  void measure(std::span<const std::byte> pixels, std::span<double> values);

 private:
  struct Part {
    std::vector<Quantity> quantities;
    std::size_t first_value = 0;
    double pixels = 0;
    bool despeckle = false;
    bool spread = false;
    double threshold = 0;
    std::optional<CountTotals> counts{};  ///< Where the fast way gives all that is asked for.
    std::vector<EvenRun> runs{};          ///< Otherwise.
  };

  [[nodiscard]] Moments from_counts(const Part& part, const CountTotals& counts,
                                    const Samples& samples) const noexcept;
  [[nodiscard]] Moments from_values(const Part& part) noexcept;

  ImageLayout image_;
  Correction correction_;
  std::vector<Part> parts_;
  std::vector<std::byte> unpacked_;
  std::vector<double> row_;
};

}  // namespace ringside::readings
