#include "core/readings/gauge.hpp"

#include <algorithm>

#include "core/readings/vectorised.hpp"

namespace ringside::readings {

Gauge::Gauge(const ImageLayout& image, Calibration calibration)
    : image_(image), correction_(image, std::move(calibration)), row_(image.width) {
  if (!frame::is_unpacked(image) || frame::traits_of(image.format).channels == 4) {
    unpacked_.resize(frame::unpacked_size(image));
  }
}

std::uint64_t Gauge::add(const Region& region, std::size_t first_value) {
  const std::vector<Run> runs = correction_.runs_in(region);
  Part part{.quantities = region.quantities,
            .first_value = first_value,
            .despeckle = region.despeckle,
            .spread = std::ranges::max(region.quantities) > Quantity::sum,
            .threshold = region.threshold.value_or(0)};
  for (const Run& run : runs) part.pixels += run.count;

  const frame::FormatTraits& traits = frame::traits_of(image_.format);
  const Calibration& steps = calibration();
  if ((traits.sample == frame::Sample::u8 || traits.sample == frame::Sample::u16) &&
      traits.channels == 1 && !steps.dark && !steps.flat && !steps.table && !part.spread) {
    part.counts.emplace(runs, correction_.grid(), frame::sample_bytes(traits.sample),
                        region.despeckle);
  } else {
    correction_.want(runs, region.despeckle);
    if (region.despeckle) part.runs = with_neighbours(runs, correction_.grid());
    for (const Run& run : region.despeckle ? std::span<const Run>() : runs) {
      part.runs.push_back({run, {}});
    }
  }
  return static_cast<std::uint64_t>(parts_.emplace_back(std::move(part)).pixels);
}

std::optional<Reach> Gauge::reach_of(std::size_t value) const {
  const auto part = std::ranges::find_if(parts_, [value](const Part& each) {
    return value >= each.first_value && value < each.first_value + each.quantities.size();
  });
  if (part == parts_.end()) return {};
  const auto counts = frame::range_of(frame::traits_of(image_.format));
  const Reach pixel = correction_.reach(counts ? Reach{counts->first, counts->second} : Reach{});
  const double side = calibration().pixel_size;
  switch (part->quantities[value - part->first_value]) {
    case Quantity::sum:
      return Reach{pixel.least * part->pixels, pixel.most * part->pixels};
    case Quantity::std:
      return Reach{0, (pixel.most - pixel.least) / 2};
    case Quantity::area:
      return Reach{0, pixel.most > part->threshold ? part->pixels * side * side : 0};
    case Quantity::x:
    case Quantity::y:
      return Reach{};  // Negative values can put a centroid anywhere.
    default:
      return pixel;
  }
}

Moments Gauge::from_counts(const Part& part, const CountTotals& counts,
                           const Samples& samples) const noexcept {
  const void* const pixels = samples.data;
  const CountTotals::Totals totals = samples.traits->sample == frame::Sample::u8
                                         ? counts.of(static_cast<const std::uint8_t*>(pixels))
                                         : counts.of(static_cast<const std::uint16_t*>(pixels));
  const double gain = calibration().gain.value_or(1);
  const double offset = calibration().offset.value_or(0);
  const double at_least = (gain * totals.min) + offset;
  const double at_most = (gain * totals.max) + offset;
  return {.count = part.pixels,
          .min = std::min(at_least, at_most),
          .max = std::max(at_least, at_most),
          .sum = (gain * static_cast<double>(totals.sum)) + (offset * part.pixels)};
}

RINGSIDE_VECTORISED Moments Gauge::from_values(const Part& part) noexcept {
  Moments moments;
  for (const EvenRun& run : part.runs) {
    const double* const in = correction_.levelled() + correction_.grid().offset_of(run);
    const std::span<double> values = std::span(row_).first(run.count);
    const Neighbours around = run.around;
    if (part.despeckle) {
      for (std::size_t at = 0; at < values.size(); ++at) values[at] = despeckled(in + at, around);
    } else {
      std::copy_n(in, values.size(), values.begin());
    }
    correction_.convert(values);
    moments.add(values);
    if (part.spread) moments.add_spread(values, run, part.threshold);
  }
  return moments;
}

void Gauge::measure(std::span<const std::byte> pixels, std::span<double> values) {
  const Samples samples = Samples::of(image_, pixels, unpacked_);
  correction_.level(samples);
  for (const Part& part : parts_) {
    const Moments moments =
        part.counts ? from_counts(part, *part.counts, samples) : from_values(part);
    std::size_t at = part.first_value;
    for (const Quantity quantity : part.quantities) {
      values[at++] = moments.reading(quantity, calibration().pixel_size);
    }
  }
}

}  // namespace ringside::readings
