#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ringside::files {

/// What each count of a file's pixels measures.
struct CountTable {
  /// One for each count from 0 to 65,535; NaN where it has no meaning.
  std::vector<double> values;
  std::string unit;
};

/// The calibration that a file came with. `details` are a clip's, or those of a stream or a
/// recording that replays one. Nothing if they hold none.
[[nodiscard]] std::optional<CountTable> calibration_in(std::string_view details);

/// A FLIR camera's constants and its scene, which give kelvin from counts.
struct FlirCalibration {
  double planck_r1 = 0, planck_r2 = 0, planck_b = 0, planck_f = 0, planck_o = 0;
  double alpha1 = 0, alpha2 = 0, beta1 = 0, beta2 = 0, x = 0;  ///< Of the air's transmission.
  double emissivity = 0, distance_m = 0, humidity = 0, window_transmission = 0;
  double reflected_k = 0, air_k = 0, window_k = 0;

  /// NaN for a count that no temperature gives.
  [[nodiscard]] double kelvin(double count) const;
  /// As `calibration_in` takes it, under the key "calibration".
  [[nodiscard]] nlohmann::json to_json() const;
  bool operator==(const FlirCalibration&) const = default;
};

}  // namespace ringside::files
