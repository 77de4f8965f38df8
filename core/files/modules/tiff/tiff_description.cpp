#include "core/files/modules/tiff/tiff_description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/json_object.hpp"
#include "core/base/text.hpp"
#include "core/files/modules/tiff/ome_document.hpp"
#include "core/files/read/header_text.hpp"
#include "core/files/read/timing.hpp"

namespace ringside::files {
namespace {

std::string_view imagej_value(std::string_view text, std::string_view key) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos && trimmed(line.substr(0, equals)) == key) {
      return trimmed(line.substr(equals + 1));
    }
  }
  return {};
}

unsigned depth_from(std::optional<double> bits) {
  return bits && *bits >= 1 && *bits <= 16 ? static_cast<unsigned>(*bits) : 0;
}

TiffDescription describe_imagej(std::string_view text) {
  const auto number = [&](std::string_view key, double otherwise) {
    return number_in(imagej_value(text, key)).value_or(otherwise);
  };
  TiffDescription description{.dialect = "ImageJ",
                              .images = count_in(imagej_value(text, "images")).value_or(0),
                              .depth = depth_from(number("bitdepth", 0))};
  // "fps" is only the speed of ImageJ's animation, so the interval comes first.
  const double interval =
      number("finterval", 0) * seconds_in(imagej_value(text, "tunit")).value_or(1);
  const auto own = parse_object(imagej_value(text, "ringside"));
  if (own) description.time_base = text_in(*own, "time_base");
  // The channels of Ringside's own stacks are the colours within a page.
  if (!own && number("frames", 1) > 1)
    description.planes = number("channels", 1) * number("slices", 1);
  description.rate_hz =
      plausible_rate(interval > 0 ? description.planes / interval : number("fps", 0));
  return description;
}

TiffDescription describe_ome(std::string_view text) {
  const std::optional<OmeDocument> document = parse_ome(text);
  if (!document) return {};
  TiffDescription description{.dialect = "OME", .time_base = document->time_base};
  if (document->images.empty()) return description;
  const OmeImage& image = document->images[0];
  description.depth = depth_from(image.significant_bits);
  description.planes =
      static_cast<double>(image.planes_a_moment) * static_cast<double>(document->images.size());
  if (image.interval > 0) description.rate_hz = plausible_rate(description.planes / image.interval);
  return description;
}

/// tifffile can leave out every directory but the first, and then says so beside the shape.
TiffDescription describe_shaped(std::string_view text, std::uint64_t page_samples) {
  TiffDescription description{.rate_hz = plausible_rate(number_in_json(text, "fps").value_or(0))};
  description.time_is_last = text.find(R"("axes": "YXT")") != std::string_view::npos ||
                             text.find(R"("axes": "XYT")") != std::string_view::npos;
  const std::size_t open = text.find('[', text.find("\"shape\""));
  if (open == std::string_view::npos ||
      text.find("\"truncated\": true") == std::string_view::npos) {
    return description;
  }
  std::uint64_t samples = 1;
  for (std::string_view rest = text.substr(open + 1, text.find(']', open) - open - 1);
       !rest.empty();) {
    const std::string_view item = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(item.size() + 1, rest.size()));
    if (__builtin_mul_overflow(samples, count_in(item).value_or(0), &samples)) return description;
  }
  description.images = samples / std::max<std::uint64_t>(page_samples, 1);
  return description;
}

}  // namespace

TiffDescription parse_tiff_description(std::string_view text, std::uint64_t page_samples) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text = trimmed(text);
  if (text.starts_with("ImageJ")) return describe_imagej(text);
  if (text.starts_with('<') && text.find("OME") != std::string_view::npos) {
    return describe_ome(text);
  }
  if (text.starts_with('{')) return describe_shaped(text, page_samples);
  return {};
}

// A page's JSON runs to tens of kilobytes, and parsing it all would slow the opening of a stack.
std::optional<double> number_in_json(std::string_view json, std::string_view key) {
  const std::string quoted = fmt::format("\"{}\"", key);
  const std::size_t at = json.find(quoted);
  if (at == std::string_view::npos) return std::nullopt;
  json.remove_prefix(std::min(json.find_first_not_of(": \"", at + quoted.size()), json.size()));
  return number_in(json.substr(0, json.find_first_of("\",}")));
}

}  // namespace ringside::files
