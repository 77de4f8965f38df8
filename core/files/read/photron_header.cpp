#include "core/files/read/photron_header.hpp"

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "core/base/text.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/details.hpp"
#include "core/files/read/header_text.hpp"
#include "core/files/read/timing.hpp"

namespace ringside::files {
namespace {

/// Values under the text header's keys, as `photron_key` spells them.
using PhotronValues = std::map<std::string, std::string, std::less<>>;

std::string photron_key(std::string_view text) {
  std::string key = lower_case(text);
  std::erase_if(key, [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; });
  return key;
}

/// UTF-8 with no byte-order mark, and with ordinary spaces.
std::string photron_text(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  std::string text = big_endian || bytes.starts_with("\xFF\xFE")
                         ? from_utf16(bytes.substr(2), big_endian)
                         : std::string(bytes);
  for (std::size_t at = 0; (at = text.find("\xC2\xA0", at)) != std::string::npos;) {
    text.replace(at, 2, "  ");
  }
  return text;
}

PhotronValues values_of_cih(std::string_view text) {
  PhotronValues values;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    // The first of a repeated key counts: later sections describe other things.
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      values.emplace(photron_key(line.substr(0, colon)), trimmed(line.substr(colon + 1)));
    }
  }
  return values;
}

PhotronValues values_of_cihx(std::string_view name, std::string_view xml) {
  pugi::xml_document document;
  if (!document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8)) {
    throw damaged(name, "its XML is not well formed");
  }
  PhotronValues values;
  for (const auto& [key, path] : {std::pair{"Image Width", "imageDataInfo/resolution/width"},
                                  {"Image Height", "imageDataInfo/resolution/height"},
                                  {"Color Type", "imageDataInfo/colorInfo/type"},
                                  {"Color Bit", "imageDataInfo/colorInfo/bit"},
                                  {"EffectiveBit Depth", "imageDataInfo/effectiveBit/depth"},
                                  {"EffectiveBit Side", "imageDataInfo/effectiveBit/side"},
                                  {"File Format", "imageFileInfo/fileFormat"},
                                  {"Total Frame", "frameInfo/totalFrame"},
                                  {"Start Frame", "frameInfo/startFrame"},
                                  {"Save Step", "frameInfo/skipFrame"},
                                  {"Record Rate(fps)", "recordInfo/recordRate"},
                                  {"Camera Type", "deviceInfo/deviceName"},
                                  {"Date", "fileInfo/date"},
                                  {"Comment Text", "basicInfo/comment"}}) {
    values.emplace(photron_key(key),
                   trimmed(document.child("cih").first_element_by_path(path).child_value()));
  }
  return values;
}

std::size_t cihx_start(std::string_view text) {
  return std::min(text.find("<cih>"), text.find("<cih "));
}

PhotronValues photron_values(std::string_view name, std::string_view text) {
  const std::size_t start = cihx_start(text);
  if (start == std::string_view::npos ||
      photron_key(text.substr(0, start)).find("imagewidth:") != std::string::npos) {
    return values_of_cih(text);
  }
  constexpr std::string_view closing = "</cih>";
  const std::size_t end = text.find(closing, start);
  if (end == std::string_view::npos) throw cut_off(name);
  return values_of_cihx(name, text.substr(start, end + closing.size() - start));
}

}  // namespace

bool is_photron_header(std::string_view start) {
  const std::string text = photron_text(start);
  const std::string squeezed = photron_key(text);
  return text.starts_with("!!! This file can not be edited") ||
         cihx_start(text) != std::string::npos ||
         squeezed.find("#camerainformationheader") != std::string::npos ||
         (squeezed.find("imagewidth:") != std::string::npos &&
          squeezed.find("colorbit:") != std::string::npos);
}

PhotronHeader parse_photron_header(std::string_view name, std::string_view bytes) {
  PhotronValues values = photron_values(name, photron_text(bytes));
  const auto text = [&](std::string_view key) { return values[photron_key(key)]; };
  const auto needed = [&](std::string_view key) {
    const std::optional<std::uint64_t> count = count_in(text(key));
    if (!count) throw damaged(name, fmt::format("it gives no whole number for {}", key));
    return *count;
  };
  const auto wanted = [&](std::string_view key, double otherwise) {
    if (text(key).empty()) return otherwise;
    const std::optional<double> number = number_in(text(key));
    if (!number) throw damaged(name, fmt::format("its {} is not a plain number", key));
    return *number;
  };

  PhotronHeader header;
  header.image = {.width = needed("Image Width"), .height = needed("Image Height")};
  // "Color Bit" is the storage of a whole pixel, whatever the sensor's depth.
  const std::uint64_t bits = needed("Color Bit");
  const bool colour = bits == 24 || bits == 30 || bits == 36 || bits == 48;
  if (!colour && bits != 8 && bits != 10 && bits != 12 && bits != 16) {
    throw unsupported(name, fmt::format("{}-bit pixels", bits));
  }
  header.image.channels = colour ? 3 : 1;
  header.image.sample.bits = static_cast<unsigned>(bits / header.image.channels);
  if (bits == 16 && lower_case(text("EffectiveBit Side")) == "lower") {
    header.image.depth =
        static_cast<unsigned>(std::clamp(wanted("EffectiveBit Depth", 0), 0., 16.));
  }
  header.frames = needed("Total Frame");
  header.record_rate_hz = plausible_rate(wanted("Record Rate(fps)", 0));
  header.save_step = static_cast<std::uint64_t>(std::clamp(wanted("Save Step", 1), 1., 1e9));
  header.start_frame = wanted("Start Frame", 0);
  header.file_format = lower_case(text("File Format"));
  header.camera = text("Camera Type");
  header.date = text("Date");
  header.comment = text("Comment Text");
  return header;
}

PhotronHeader read_photron_header(const InputFile& file) {
  constexpr std::size_t longest = 16U << 20U;
  return parse_photron_header(file.name(), file.fields(0, longest).bytes());
}

Timing photron_timing(const PhotronHeader& header) {
  const double rate = header.record_rate_hz;
  const auto step = static_cast<double>(header.save_step);
  const double first = header.start_frame;
  Timing timing{.info = {.frames = header.frames, .rate_hz = plausible_rate(rate / step)},
                .first_number = first};
  timing.time_of = [=](std::uint64_t index) {
    return rate > 0 ? timestamp_from((first + (static_cast<double>(index) * step)) / rate)
                    : std::nullopt;
  };
  ClipInfo& info = timing.info;
  if (rate > 0) info.trigger = Duration::zero();
  add_detail(info, "record_rate_hz", rate);
  add_detail(info, "save_step", step);
  add_detail(info, "first_image", first);
  add_detail(info, "camera", header.camera);
  add_detail(info, "date", header.date);
  add_detail(info, "description", header.comment);
  return timing;
}

}  // namespace ringside::files
