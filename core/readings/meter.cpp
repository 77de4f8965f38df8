#include "core/readings/meter.hpp"

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/frame/cut_layout.hpp"
#include "ringside/cut.hpp"

namespace ringside::readings {
namespace {

constexpr std::uint64_t most_region_pixels = std::uint64_t{1} << 28U;

std::size_t plane_at(const std::string& place, const std::string& plane, const StreamInfo& stream) {
  if (stream.planes.empty()) {
    throw bad_input("{}: these frames have no plane {}, as they are not cuts: remove that key",
                    place, in_quotes(plane));
  }
  if (plane.empty()) {
    throw bad_input("{}: these frames are cuts: say where the region is, as in plane = {}", place,
                    in_quotes(stream.planes.front().name));
  }
  try {
    return plane_named(stream, plane);
  } catch (const Error& error) {
    throw bad_input("{}: {}", place, error.what());
  }
}

Calibration calibration_of(const std::string& plane, const Regions& regions) {
  const auto& all = regions.calibrations;
  auto found = std::ranges::find(all, plane, &Calibration::plane);
  if (found == all.end()) found = std::ranges::find(all, "", &Calibration::plane);
  return found == all.end() ? Calibration{} : *found;
}

std::string unit_of(Quantity quantity, const Calibration& calibration) {
  if (quantity == Quantity::x || quantity == Quantity::y) return calibration.length_unit;
  if (quantity == Quantity::area) {
    return calibration.length_unit == "px" ? "px" : calibration.length_unit + "^2";
  }
  return calibration.unit.empty() && !calibration.converts() ? "counts" : calibration.unit;
}

/// A table is level beyond its ends, so a limit beyond them would be silent for ever.
void check_reach(const PlacedLimit& limit, const ConversionTable& table) {
  const auto [least, most] = std::ranges::minmax(table.values);
  if (limit.is_exceeded_by(least) || limit.is_exceeded_by(most)) return;
  throw bad_input("{}: {} can never trip, as the table goes from {} to {}: extend the table",
                  limit.place, limit.describe(), least, most);
}

}  // namespace

Meter::Meter(const Regions& regions, const StreamInfo& stream)
    : set_{.regions_file = regions.file, .regions = regions.text, .inputs = regions.inputs} {
  for (const Calibration& each : regions.calibrations) {
    if (!each.plane.empty()) static_cast<void>(plane_at(each.place, each.plane, stream));
  }
  std::vector<const ConversionTable*> tables;  // For each reading that one bounds.
  std::uint64_t pixels = 0;
  for (const Region& region : regions.regions) {
    Gauge& gauge = gauge_for(region, regions, stream);
    pixels += gauge.add(region, set_.readings.size());
    if (pixels > most_region_pixels) {
      throw bad_input("{}: the regions have over {} pixels together: use fewer or smaller ones",
                      region.place, format_count(most_region_pixels));
    }
    for (const Quantity quantity : region.quantities) {
      set_.readings.push_back({fmt::format("{}.{}", region.name, to_string(quantity)),
                               unit_of(quantity, gauge.calibration())});
      tables.push_back(quantity <= Quantity::mean ? gauge.calibration().table.get() : nullptr);
    }
  }
  for (auto& [name, plane] : planes_) plane.gauge.settle();
  for (PlacedLimit limit : regions.limits) {
    if (const auto column = set_.column_of(limit.reading)) {
      limit.unit = set_.readings[*column].unit;
      if (tables[*column] != nullptr) check_reach(limit, *tables[*column]);
      warn_if_out_of_reach(limit, *column);
    }
    set_.limits.push_back(static_cast<const status::Limit&>(limit));
  }
}

void Meter::warn_if_out_of_reach(const PlacedLimit& limit, std::size_t column) {
  for (const auto& [name, plane] : planes_) {
    const std::optional<Reach> reach = plane.gauge.reach_of(column);
    if (!reach || limit.is_exceeded_by(reach->least) || limit.is_exceeded_by(reach->most)) continue;
    warnings_.push_back(
        fmt::format("{}: {} can never trip, as that reading stays from {} to {}: check the bound, "
                    "the calibration and the pixel format",
                    limit.place, limit.describe(), status::format_reading(reach->least, ""),
                    status::format_reading(reach->most, limit.unit)));
  }
}

Gauge& Meter::gauge_for(const Region& region, const Regions& regions, const StreamInfo& stream) {
  std::uint64_t offset = 0;
  ImageLayout image = stream.image;
  if (!stream.planes.empty() || !region.plane.empty()) {
    const std::size_t index = plane_at(region.place, region.plane, stream);
    offset = frame::plane_offset(stream.planes, index);
    image = stream.planes[index].image;
  }
  return planes_.try_emplace(region.plane, offset, image, calibration_of(region.plane, regions))
      .first->second.gauge;
}

void Meter::measure(std::span<const std::byte> pixels, std::span<double> values) {
  for (auto& [name, plane] : planes_) {
    plane.gauge.measure(pixels.subspan(plane.offset, plane.size), values);
  }
}

}  // namespace ringside::readings
