#pragma once

#include <string>
#include <vector>

namespace ringside::report {

/// A curve over time with a band around it. Times are in seconds.
struct Plot {
  struct Point {
    double time = 0;
    double value = 0;
    double low = 0;
    double high = 0;
  };

  struct Span {
    double begin = 0;
    double end = 0;
  };

  std::string quantity{};  ///< With its unit. As HTML.
  std::vector<Point> points{};
  std::vector<Span> faults{};    ///< Marked along the top. They hide the curve.
  std::vector<double> limits{};  ///< Drawn as level lines.
  double begin = 0;
  double end = 0;
};

/// An `<svg>` element whose colours come from the classes grid, band, curve, gap, zero, limit and
/// fault.
[[nodiscard]] std::string to_svg(const Plot& plot);

}  // namespace ringside::report
