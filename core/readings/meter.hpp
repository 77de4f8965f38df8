#pragma once

#include <map>
#include <span>

#include "core/readings/gauge.hpp"
#include "ringside/frame.hpp"

namespace ringside::readings {

/// Gives the readings of a regions file for each frame of one stream, without allocating.
class Meter {
 public:
  /// Throws, with the file and the line, if something in `regions` does not fit the stream.
  Meter(const Regions& regions, const StreamInfo& stream);

  /// Its `measurer` is empty.
  [[nodiscard]] const status::ReadingSet& set() const noexcept { return set_; }
  /// A sentence for each limit that no frame of this stream can trip.
  [[nodiscard]] const std::vector<std::string>& warnings() const noexcept { return warnings_; }
  /// `pixels` are a frame's, or a whole cut's. `values` has room for every reading.
  void measure(std::span<const std::byte> pixels, std::span<double> values);

 private:
  struct Plane {
    Plane(std::uint64_t start, const ImageLayout& image, Calibration calibration)
        : offset(start), size(image.size()), gauge(image, std::move(calibration)) {}
    std::uint64_t offset;
    std::uint64_t size;
    Gauge gauge;
  };

  [[nodiscard]] Gauge& gauge_for(const Region& region, const Regions& regions,
                                 const StreamInfo& stream);

  void warn_if_out_of_reach(const PlacedLimit& limit, std::size_t column);

  status::ReadingSet set_;
  std::vector<std::string> warnings_;
  std::map<std::string, Plane> planes_;
};

}  // namespace ringside::readings
