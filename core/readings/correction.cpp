#include "core/readings/correction.hpp"

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/readings/moments.hpp"
#include "core/readings/vectorised.hpp"

namespace ringside::readings {

Correction::Correction(const ImageLayout& image, Calibration calibration)
    : calibration_(std::move(calibration)), grid_{image.width, image.height} {
  for (const auto* input : {&calibration_.bad_pixels, &calibration_.dark, &calibration_.flat}) {
    if (input->has_value()) check_size(**input);
  }
  if (calibration_.bad_pixels) {
    for (const double mark : calibration_.bad_pixels->image->values) bad_.push_back(mark != 0);
    grid_.bad = &bad_;
  }
  if (calibration_.flat) {
    flat_ = calibration_.flat->image->values;
    Moments all;
    all.add(flat_);
    for (double& each : flat_) each /= all.reading(Quantity::mean, 1);
  }
  const frame::FormatTraits& traits = frame::traits_of(image.format);
  const bool few = traits.sample == frame::Sample::u8 || traits.sample == frame::Sample::u16;
  if (calibration_.table && few && traits.channels == 1 && !calibration_.dark && flat_.empty()) {
    by_count_.resize(std::size_t{1} << (8 * frame::sample_bytes(traits.sample)));
    for (double count = 0; double& value : by_count_) value = calibration_.table->convert(count++);
  }
}

void Correction::check_size(const ImageInput& input) const {
  if (input.image->width == grid_.width && input.image->height == grid_.height) return;
  throw bad_input(
      "{}: {} is {}x{}, but the picture is {}x{}: take it with the same region and binning",
      input.place, in_quotes(input.name), input.image->width, input.image->height, grid_.width,
      grid_.height);
}

std::vector<Run> Correction::runs_in(const Region& region) const {
  const auto check_reach = [&](double x, double y) {
    if (x <= grid_.width && y <= grid_.height) return;
    throw bad_input("{}: region {} reaches to {},{}, outside the {}x{} picture: move it inside",
                    region.place, in_quotes(region.name), x, y, grid_.width, grid_.height);
  };
  std::vector<Run> runs;
  if (const auto* rectangle = std::get_if<Roi>(&region.shape)) {
    check_reach(rectangle->x + rectangle->width, rectangle->y + rectangle->height);
    runs = runs_of(*rectangle);
  } else if (const auto* polygon = std::get_if<std::vector<Point>>(&region.shape)) {
    for (const Point& corner : *polygon) check_reach(corner.x, corner.y);
    runs = runs_of(*polygon);
  } else {
    const auto& mask = std::get<ImageInput>(region.shape);
    check_size(mask);
    runs = runs_where(runs_of(Roi{0, 0, grid_.width, grid_.height}), [&](auto x, auto y) {
      return mask.image->values[grid_.offset_of({x, y})] != 0;
    });
  }
  runs = runs_where(runs, [this](auto x, auto y) { return grid_.is_good(x, y); });
  if (runs.empty()) {
    throw bad_input("{}: region {} has no pixel that is not bad: enlarge it", region.place,
                    in_quotes(region.name));
  }
  return runs;
}

void Correction::want(std::span<const Run> runs, bool with_neighbours) {
  wanted_.resize(std::size_t{grid_.width} * grid_.height);
  const auto mark = [this](std::uint32_t x, std::uint32_t y) {
    if (grid_.is_good(x, y)) wanted_[grid_.offset_of({x, y})] = true;
  };
  for (const Run& run : runs) {
    for (std::uint32_t x = run.x; x < run.x + run.count; ++x) {
      mark(x, run.y);
      if (!with_neighbours) continue;
      mark(x - 1, run.y);
      mark(x + 1, run.y);
      mark(x, run.y - 1);
      mark(x, run.y + 1);
    }
  }
}

void Correction::settle() {
  if (wanted_.empty()) return;
  const auto refuse = [](const ImageInput& input, std::uint32_t x, std::uint32_t y, double value) {
    return bad_input("{}: {} is {} at pixel {},{}: mark that pixel in bad_pixels, or take it again",
                     input.place, in_quotes(input.name), value, x, y);
  };
  runs_ = runs_where(runs_of(Roi{0, 0, grid_.width, grid_.height}), [&](auto x, auto y) {
    const std::size_t at = grid_.offset_of({x, y});
    if (!wanted_[at]) return false;
    if (const auto& dark = calibration_.dark; dark && !std::isfinite(dark->image->values[at])) {
      throw refuse(*dark, x, y, dark->image->values[at]);
    }
    if (const auto& flat = calibration_.flat;
        flat && !(flat_[at] > 0 && std::isfinite(flat_[at]))) {
      throw refuse(*flat, x, y, flat->image->values[at]);
    }
    return true;
  });
  levelled_.resize(wanted_.size());
}

RINGSIDE_VECTORISED void Correction::level(const Samples& samples) noexcept {
  const double* const dark = calibration_.dark ? calibration_.dark->image->values.data() : nullptr;
  const double* const flat = flat_.empty() ? nullptr : flat_.data();
  const bool colour = samples.channels() == 3;
  double* const out = levelled_.data();
  samples.visit([&](const auto* in) {
    for (const Run& run : runs_) {
      const std::size_t from = grid_.offset_of(run);
      const std::size_t to = from + run.count;
      for (std::size_t at = from; !colour && at < to; ++at) out[at] = in[at];
      for (std::size_t at = from; colour && at < to; ++at) {
        out[at] = (0.0 + in[3 * at] + in[(3 * at) + 1] + in[(3 * at) + 2]) / 3;
      }
      for (std::size_t at = from; dark != nullptr && at < to; ++at) out[at] -= dark[at];
      for (std::size_t at = from; flat != nullptr && at < to; ++at) out[at] /= flat[at];
    }
  });
}

void Correction::convert(std::span<double> values) const noexcept {
  if (!by_count_.empty()) {
    for (double& value : values) value = by_count_[static_cast<std::uint32_t>(value)];
  } else if (calibration_.table) {
    for (double& value : values) value = calibration_.table->convert(value);
  } else if (calibration_.converts()) {
    const double gain = calibration_.gain.value_or(1);
    const double offset = calibration_.offset.value_or(0);
    for (double& value : values) value = (gain * value) + offset;
  }
}

Reach Correction::reach(Reach counts) const {
  Reach levelled = runs_.empty() ? counts : Reach{counts.most, counts.least};
  for (const Run& run : runs_) {
    for (std::size_t at = grid_.offset_of(run), end = at + run.count; at < end; ++at) {
      const double dark = calibration_.dark ? calibration_.dark->image->values[at] : 0;
      const double flat = flat_.empty() ? 1 : flat_[at];
      levelled = {std::min(levelled.least, (counts.least - dark) / flat),
                  std::max(levelled.most, (counts.most - dark) / flat)};
    }
  }
  std::vector<double> corners{levelled.least, levelled.most};
  if (calibration_.table) {
    std::ranges::copy_if(
        calibration_.table->counts, std::back_inserter(corners),
        [&](double count) { return count > levelled.least && count < levelled.most; });
    for (double& corner : corners) corner = calibration_.table->convert(corner);
  } else {
    convert(corners);
  }
  const auto [least, most] = std::ranges::minmax(corners);
  return {least, most};
}

}  // namespace ringside::readings
