#include "core/measure/regions_file.hpp"

#include <cmath>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/files/read/calibration.hpp"
#include "core/files/read/clip.hpp"
#include "core/os/files.hpp"
#include "core/readings/samples.hpp"

namespace ringside::measure {
namespace {

constexpr std::size_t largest_regions_file = std::size_t{1} << 20U;
constexpr std::size_t largest_table = std::size_t{16} << 20U;
constexpr std::uint64_t most_input_pixels = std::uint64_t{1} << 28U;
constexpr std::uint64_t most_frames_averaged = 10'000;

/// The mean of its frames, as a dark or a flat frame is often a short recording.
readings::GrayImage mean_image(const std::filesystem::path& path, std::uint64_t& pixels_so_far) {
  const std::unique_ptr<files::Clip> clip = files::open_clip(path, {});
  const ImageLayout& layout = clip->info().image;
  const std::uint64_t frames = clip->info().frames;
  pixels_so_far += std::uint64_t{layout.width} * layout.height;
  if (frames > most_frames_averaged || pixels_so_far > most_input_pixels) {
    throw bad_input("{} is too much to load: keep each file to {} frames, and all to {} pixels",
                    in_quotes(path.native()), format_count(most_frames_averaged),
                    format_count(most_input_pixels));
  }
  readings::GrayImage mean{layout.width, layout.height};
  mean.values.resize(std::size_t{layout.width} * layout.height);
  std::vector<std::byte> pixels(layout.size());
  std::vector<std::byte> room;
  for (std::uint64_t index = 0; index < frames; ++index) {
    if (clip->read(index, pixels).damaged) {
      throw bad_input("frame {} of {} is damaged: take it again", index, in_quotes(path.native()));
    }
    const readings::Samples samples = readings::Samples::of(layout, pixels, room);
    for (std::size_t at = 0; at < mean.values.size(); ++at) {
      mean.values[at] += samples.gray_at(at % layout.width, at / layout.width);
    }
  }
  for (double& value : mean.values) value /= static_cast<double>(frames);
  return mean;
}

}  // namespace

std::string regions_text(const std::filesystem::path& file) {
  return os::read_small_file(file, "regions file", largest_regions_file);
}

readings::Regions load_regions(const std::filesystem::path& file) {
  const std::filesystem::path folder = file.parent_path();
  std::uint64_t pixels = 0;
  return readings::parse_regions(
      regions_text(file), valid_utf8(file.native()),
      {.image = [&](const std::string& path) { return mean_image(folder / path, pixels); },
       .text =
           [&](const std::string& path) {
             return os::read_small_file(folder / path, "table", largest_table);
           }});
}

readings::Regions with_files_calibration(readings::Regions regions, const StreamInfo& stream) {
  const std::optional<files::CountTable> own = files::calibration_in(stream.details);
  if (!own) return regions;
  if (regions.calibrations.empty()) regions.calibrations.emplace_back();
  for (readings::Calibration& each : regions.calibrations) {
    if (each.gain || each.table) continue;
    const bool other_unit = !each.unit.empty() && each.unit != own->unit && !each.offset;
    if (each.dark || each.flat || other_unit) {
      throw bad_input(
          "{}: the footage has its own calibration, from untouched counts to {}: remove {}, or add "
          "gain = 1 to measure counts",
          each.place, own->unit, other_unit ? "the unit" : "dark and flat");
    }
    readings::ConversionTable table;
    for (std::size_t count = 0; count < own->values.size(); ++count) {
      if (std::isnan(own->values[count])) continue;
      table.counts.push_back(static_cast<double>(count));
      table.values.push_back(own->values[count] + each.offset.value_or(0));
    }
    if (table.counts.size() < 2) continue;
    each.table = std::make_shared<const readings::ConversionTable>(std::move(table));
    each.offset.reset();
    if (each.unit.empty()) each.unit = own->unit;
  }
  return regions;
}

}  // namespace ringside::measure
