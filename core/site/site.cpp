#include "core/site/site.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/os/files.hpp"
#include "core/ring/name.hpp"

namespace ringside::site {
namespace {

std::string site_text(const std::filesystem::path& file) {
  return os::read_small_file(file, "site file", std::size_t{1} << 20U);
}

/// The name in "[camera.NAME" or "[relay.NAME", however the line goes on.
std::string ring_in_heading(std::string line) {
  std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t' || letter == '['; });
  if (!line.starts_with("camera.") && !line.starts_with("relay.")) return {};
  line.erase(0, line.find('.') + 1);
  const bool is_quoted = line.find_first_of("\"'") == 0;
  if (is_quoted) line.erase(0, 1);
  return line.substr(0, line.find_first_of(is_quoted ? "\"']\r" : ".]=#\r"));
}

}  // namespace

Duration Shots::time(std::string_view flag) const {
  return parse_duration(settings.value(flag).value_or("0"));
}

Duration Shots::post() const {
  return time(settings.find("--post") != nullptr ? "--post" : "--duration");
}

Site Site::load(const std::filesystem::path& file) {
  return parse(site_text(file), file, Checks::files_too);
}
Site Site::skim(const std::filesystem::path& file) {
  return parse(site_text(file), file, Checks::words);
}

Site Site::salvage(const std::filesystem::path& file) {
  Site site{.file = std::filesystem::absolute(file).lexically_normal()};
  for (const std::string& line : split(site_text(file), '\n')) {
    const std::string name = ring_in_heading(line);
    if (ring::is_ring_name(name) && std::ranges::count(site.cameras, name, &Camera::name) == 0) {
      site.cameras.push_back({.name = name});
    }
  }
  return site;
}

std::vector<std::string> Site::camera_names() const {
  std::vector<std::string> names;
  std::ranges::transform(cameras, std::back_inserter(names), &Camera::name);
  return names;
}

const Shots& Site::its_shots() const {
  if (shots) return *shots;
  throw bad_input("{} records no shots: add [shots], with a folder", in_quotes(file.native()));
}

std::vector<std::string> Site::words_for(std::string_view command) const {
  flags::CommandLine line(command);
  const flags::Flag* const rings = line.command().find("--ring");
  if (rings != nullptr && rings->shape != "NAME") {
    line.flag("--ring", fmt::format("{}", fmt::join(camera_names(), ",")));
  }
  if (command == "arm" || command == "save") {
    line.flag("--out", its_shots().folder.native());
    its_shots().settings.add_to(line);
  }
  return {line.words().begin() + 1, line.words().end()};
}

}  // namespace ringside::site
