#include "core/readings/regions.hpp"

#include <fmt/format.h>

#include <array>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/frame/stream.hpp"
#include "core/toml/value.hpp"

namespace ringside::readings {
namespace {

constexpr std::array<std::string_view, 8> quantity_words{"min", "max", "mean", "sum",
                                                         "std", "x",   "y",    "area"};

std::optional<Quantity> quantity_named(std::string_view word) {
  const auto* const found = std::ranges::find(quantity_words, lower_case(word));
  if (found == quantity_words.end()) return {};
  return static_cast<Quantity>(found - quantity_words.begin());
}

double any_number(const TomlValue& value) { return value.number(-1e300, 1e300); }

std::vector<TomlValue> at_most(const TomlValue& list, std::size_t most, std::string_view what) {
  if (!list.is_list()) {
    throw list.error(fmt::format(
        "there may be several {}: begin each with [[{}]], in double brackets", what, list.key()));
  }
  std::vector<TomlValue> items = list.items();
  if (items.size() > most) {
    throw items[most].error(fmt::format("there are {} {}: keep to {}", format_count(items.size()),
                                        what, format_count(most)));
  }
  return items;
}

Roi rectangle_in(const TomlValue& value) {
  const std::vector<TomlValue> numbers = value.items();
  if (numbers.size() != 4)
    throw value.error("a rect has four numbers: write [x, y, width, height]");
  return {numbers[0].whole(0, frame::max_side), numbers[1].whole(0, frame::max_side),
          numbers[2].whole(1, frame::max_side), numbers[3].whole(1, frame::max_side)};
}

std::vector<Point> polygon_in(const TomlValue& value) {
  const std::vector<TomlValue> corners = value.items();
  if (corners.size() < 3 || corners.size() > most_corners) {
    throw value.error(
        fmt::format("this polygon has {}: give from 3 to {}, as [[x, y], [x, y], ...]",
                    counted(corners.size(), "corner"), format_count(most_corners)));
  }
  std::vector<Point> polygon;
  for (const TomlValue& corner : corners) {
    const std::vector<TomlValue> pair = corner.items();
    if (pair.size() != 2) throw corner.error("a corner has two numbers: write [x, y]");
    polygon.push_back({pair[0].number(0, frame::max_side), pair[1].number(0, frame::max_side)});
  }
  return polygon;
}

std::vector<Quantity> quantities_in(const TomlValue& value) {
  std::vector<Quantity> quantities;
  for (const TomlValue& item : value.items()) {
    const std::optional<Quantity> quantity = quantity_named(item.text());
    if (!quantity) {
      throw item.error(fmt::format("{} is not a reading of a region: use {}",
                                   in_quotes(item.text()), fmt::join(quantity_words, ", ")));
    }
    if (std::ranges::count(quantities, *quantity) == 0) quantities.push_back(*quantity);
  }
  if (quantities.empty()) throw value.error("this region has no readings: name one, or remove it");
  return quantities;
}

void read_pixel_size(const TomlValue& value, Calibration& calibration) {
  const PixelSize size = value.parsed(PixelSize::parse);
  calibration.pixel_size = size.length;
  calibration.length_unit = size.unit;
}

class RegionsParser {
 public:
  RegionsParser(Regions& regions, const InputReaders& read) : regions_(regions), read_(read) {}

  void parse() {
    const TomlValue root = TomlValue::parse(regions_.text, regions_.file, "regions file");
    std::vector<TomlValue> limits;
    root.read({{"calibration",
                [&](const TomlValue& value) {
                  for (const TomlValue& each : value.is_list() ? value.items() : std::vector{value})
                    add_calibration(each);
                }},
               {"region",
                [&](const TomlValue& list) {
                  for (const TomlValue& each : at_most(list, most_regions, "regions"))
                    add_region(each);
                }},
               {"limit", [&](const TomlValue& list) {
                  limits = at_most(list, status::most_limits, "limits");
                }}});
    for (const TomlValue& each : limits) add_limit(each);
    if (regions_.regions.empty() && limits.empty()) {
      throw root.error("the file has no regions: add a [[region]] with a name and a rect");
    }
  }

 private:
  ImageInput image_in(const TomlValue& value) {
    std::shared_ptr<const GrayImage>& image = images_[value.text()];
    if (!image) image = std::make_shared<GrayImage>(value.parsed(read_.image));
    regions_.inputs[value.text()] = checksum(std::as_bytes(std::span(image->values)));
    return {value.place(), value.text(), image};
  }

  std::shared_ptr<const ConversionTable> table_in(const TomlValue& value) {
    const std::string text = value.parsed(read_.text);
    regions_.inputs[value.text()] = checksum(std::as_bytes(std::span(text)));
    return std::make_shared<ConversionTable>(
        value.parsed([&](const std::string& path) { return parse_conversion_table(text, path); }));
  }

  void add_calibration(const TomlValue& table) {
    Calibration made{.place = table.place()};
    using Value = const TomlValue&;
    table.read({{"plane", [&](Value value) { made.plane = value.text(); }},
                {"bad_pixels", [&](Value value) { made.bad_pixels = image_in(value); }},
                {"dark", [&](Value value) { made.dark = image_in(value); }},
                {"flat", [&](Value value) { made.flat = image_in(value); }},
                {"gain", [&](Value value) { made.gain = any_number(value); }},
                {"offset", [&](Value value) { made.offset = any_number(value); }},
                {"table",
                 [&](Value value) {
                   made.table = table_in(value);
                   made.table_name = value.text();
                 }},
                {"unit", [&](Value value) { made.unit = value.text(); }},
                {"pixel_size", [&](Value value) { read_pixel_size(value, made); }}});
    if (made.table && (made.gain || made.offset)) {
      throw table.error("a table replaces gain and offset: give the one or the others");
    }
    if (made.gain == 0) throw table.error("a gain of 0 would hide every pixel: give the real one");
    if (made.unit.size() > status::longest_unit) {
      throw table.error(
          fmt::format("the unit is too long: keep it to {} bytes", status::longest_unit));
    }
    if (std::ranges::count(regions_.calibrations, made.plane, &Calibration::plane) != 0) {
      throw table.error("this is a second calibration of the same picture: give each its plane");
    }
    regions_.calibrations.push_back(std::move(made));
  }

  void add_region(const TomlValue& table) {
    Region made{.place = table.place()};
    int shapes = 0;
    const auto shape = [&](const TomlValue& value, auto outline) {
      made.shape = std::move(outline);
      made.place = value.place();
      ++shapes;
    };
    const auto name = [](const std::string& text) {
      status::check_reading_name(text);
      if (text.size() > 48) throw bad_input("a region's name is too long: keep it to 48 letters");
      return text;
    };
    using Value = const TomlValue&;
    table.read({{"name", [&](Value value) { made.name = value.parsed(name); }},
                {"plane", [&](Value value) { made.plane = value.text(); }},
                {"rect", [&](Value value) { shape(value, rectangle_in(value)); }},
                {"polygon", [&](Value value) { shape(value, polygon_in(value)); }},
                {"mask", [&](Value value) { shape(value, image_in(value)); }},
                {"readings", [&](Value value) { made.quantities = quantities_in(value); }},
                {"threshold", [&](Value value) { made.threshold = any_number(value); }},
                {"despeckle", [&](Value value) { made.despeckle = value.boolean(); }}});
    if (made.name.empty()) throw table.error("this region has no name: add name = \"...\"");
    if (shapes != 1)
      throw table.error("a region has one shape: give it a rect, a polygon or a mask");
    if ((std::ranges::count(made.quantities, Quantity::area) != 0) != made.threshold.has_value()) {
      throw table.error(
          "area counts the pixels above a threshold: give both \"area\" among the readings and a "
          "threshold, or neither");
    }
    if (std::ranges::count(regions_.regions, made.name, &Region::name) != 0) {
      throw table.error(fmt::format("two regions are called {}: rename one", in_quotes(made.name)));
    }
    regions_.regions.push_back(std::move(made));
  }

  /// A name that is not shaped like a region's may be another measurer's, which only a ring shows.
  [[nodiscard]] std::string known_reading(const std::string& name) const {
    status::check_reading_name(name);
    const std::size_t dot = name.rfind('.');
    if (dot == std::string::npos) return name;
    const auto region = std::ranges::find(regions_.regions, name.substr(0, dot), &Region::name);
    const std::optional<Quantity> quantity = quantity_named(name.substr(dot + 1));
    if (region == regions_.regions.end()) {
      if (!quantity || regions_.regions.empty()) return name;
      throw bad_input("there is no reading {}, as no region is called {}: check its spelling",
                      in_quotes(name), in_quotes(name.substr(0, dot)));
    }
    if (!quantity || std::ranges::count(region->quantities, *quantity) == 0) {
      throw bad_input(
          "there is no reading {}: name one of that region's readings, or add it to them",
          in_quotes(name));
    }
    return fmt::format("{}.{}", region->name, to_string(*quantity));
  }

  void add_limit(const TomlValue& table) {
    PlacedLimit made;
    int bounds = 0;
    const auto bound = [&](const TomlValue& value, bool above) {
      made.above = above;
      made.value = any_number(value);
      ++bounds;
    };
    using Value = const TomlValue&;
    table.read({{"reading",
                 [&](Value value) {
                   made.reading = value.parsed([this](auto& name) { return known_reading(name); });
                   made.place = value.place();
                 }},
                {"above", [&](Value value) { bound(value, true); }},
                {"below", [&](Value value) { bound(value, false); }},
                {"frames", [&](Value value) { made.frames = value.whole(1, 1'000'000); }},
                {"latch", [&](Value value) { made.latch = value.boolean(); }}});
    if (made.reading.empty())
      throw table.error("this limit names no reading: add reading = \"...\"");
    if (bounds != 1) throw table.error("a limit has one bound: give either above or below");
    regions_.limits.push_back(std::move(made));
  }

  Regions& regions_;
  const InputReaders& read_;
  std::map<std::string, std::shared_ptr<const GrayImage>> images_;
};

}  // namespace

std::string_view to_string(Quantity quantity) noexcept {
  return quantity_words[static_cast<std::size_t>(quantity)];
}

PixelSize PixelSize::parse(std::string_view typed) {
  const std::string_view text = trimmed(typed);
  const std::size_t unit = std::min(text.find_first_not_of("0123456789.eE+-"), text.size());
  const Error refusal =
      bad_input("{} is not a pixel's size: write one such as \"0.4 mm\"", in_quotes(text));
  PixelSize size{.unit = std::string(trimmed(text.substr(unit)))};
  try {
    size.length = parse_number(text.substr(0, unit));
  } catch (const Error&) {
    throw Error(refusal);
  }
  if (size.length <= 0 || size.unit.empty() || size.unit.size() > 16 || size.unit.starts_with(','))
    throw Error(refusal);
  return size;
}

Regions parse_regions(std::string text, std::string file, const InputReaders& read) {
  Regions regions{.file = std::move(file), .text = std::move(text)};
  RegionsParser(regions, read).parse();
  return regions;
}

Regions outline_regions(std::string text, std::string file) {
  return parse_regions(
      std::move(text), std::move(file),
      {.image = [](const std::string& /*path*/) { return GrayImage{}; },
       .text = [](const std::string& /*path*/) { return std::string("0,0\n1,1\n"); }});
}

}  // namespace ringside::readings
