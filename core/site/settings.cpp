#include "core/site/settings.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <functional>
#include <map>
#include <ranges>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/frame/roi.hpp"
#include "core/profile/profile.hpp"
#include "core/ring/name.hpp"
#include "core/shot/archive_options.hpp"
#include "core/status/hook.hpp"
#include "core/status/source_kinds.hpp"

namespace ringside::site {
namespace {

void check_count(std::string_view flag, const std::string& text) {
  static const std::map<std::string_view, std::pair<std::uint64_t, std::uint64_t>> ranges{
      {"--slots", {2, UINT64_MAX}},
      {"--cpu", {0, 1023}},
      {"--rt-priority", {1, 99}},
      {"--min-consumers", {0, 64}}};
  const auto [least, most] = ranges.contains(flag) ? ranges.at(flag) : std::pair(1UL, UINT64_MAX);
  static_cast<void>(parse_count_within(text, least, most));
}

/// Names are looked up only by whoever uses them, as a host may be down while a site is read.
void check_address(std::string_view flag, const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const bool has_port = colon != std::string::npos && !text.ends_with(']');
  if ((has_port && parse_count(text.substr(colon + 1)) > UINT16_MAX) ||
      (!has_port && flag == "--send")) {
    throw bad_input("{} has no usable port: give HOST:PORT, such as 127.0.0.1:7470",
                    in_quotes(text));
  }
}

void check_words(const flags::Flag& flag, const std::string& text) {
  using Text = const std::string&;
  static const std::map<std::string_view, std::function<void(Text)>> by_shape{
      {"SIZE", parse_size},
      {"WxH", profile::parse_image_size},
      {"FORMAT", profile::parse_format},
      {"X,Y,W,H", frame::parse_roi},
      {"KEY=VALUE", key_and_value},
      {"FEATURE=VALUE", profile::parse_feature},
      {"CONDITION", readings::ImageCondition::parse},
      {"off|software|external|LINE", profile::parse_frame_trigger},
      {"WHAT", [](Text what) { shot::TriggerSources{}.add(what); }},
      {"HZ|max",
       [](Text rate) {
         if (rate != "max") static_cast<void>(profile::parse_rate(rate));
       }},
      {"A[,B...]", ring::parse_names}};
  if (text.empty()) throw bad_input("is empty: give it a value, or remove it");
  if (const auto check = by_shape.find(flag.shape); check != by_shape.end())
    return check->second(text);
  if (flag.shape == "N") return check_count(flag.name, text);
  if (flag.shape == "HOST:PORT") return check_address(flag.name, text);
  if (flag.shape == "T") {
    static_cast<void>(flag.name == "--t0-offset" ? parse_duration(text) : parse_time_span(text));
  }
  const std::vector<std::string> choices = split(flag.shape, '|');
  if (lower_case(flag.shape) == flag.shape && std::ranges::count(choices, text) == 0) {
    throw bad_input("{} is not a choice: give one of {}", in_quotes(text),
                    fmt::join(choices, ", "));
  }
}

bool is_path(std::string_view shape, const std::string& text) {
  if (shape == "SOURCE") return status::kind_of_source(text) == status::SourceKind::file;
  if (shape == "NAME|FILE" && text.ends_with(".toml")) return true;
  if (shape == "NAME|FILE" || shape == "PROGRAM") return text.find('/') != std::string::npos;
  return shape == "FILE" || shape == "DIR" || shape == "DEVICE";
}

std::string checked(const flags::Flag& flag, std::string text, const std::filesystem::path& folder,
                    Checks checks) {
  if (lower_case(flag.shape) == flag.shape) text = lower_case(text);
  check_words(flag, text);
  // A bare name is a program beside the file, or else one on the PATH.
  const bool names_path =
      is_path(flag.shape, text) ||
      (flag.shape == "PROGRAM" && ::access(resolve(folder, text).c_str(), F_OK) == 0);
  if (names_path) text = resolve(folder, text);
  if (checks == Checks::words) return text;
  // A device may be unplugged for now, and a trace or a folder is yet to be made.
  const bool must_exist =
      names_path && flag.shape != "DIR" && flag.shape != "DEVICE" && flag.name != "--trace";
  if (must_exist && ::access(text.c_str(), F_OK) != 0) {
    throw bad_input("{} cannot be read ({}): check its path, which starts from this file's folder",
                    in_quotes(text), errno_text(errno));
  }
  if (flag.shape == "PROGRAM") static_cast<void>(status::Hook::locate(text));
  if (flag.name == "--profile") static_cast<void>(profile::load_profile(text));
  return text;
}

}  // namespace

const Setting* Settings::find(std::string_view flag) const noexcept {
  const auto found = std::ranges::find(std::views::reverse(*this), flag, &Setting::name);
  return found == rend() ? nullptr : &*found;
}

std::optional<std::string> Settings::value(std::string_view flag) const {
  const Setting* const setting = find(flag);
  return setting != nullptr ? std::optional(setting->value) : std::nullopt;
}

void Settings::set(std::string_view flag, std::optional<std::string> value) {
  std::erase_if(*this, [flag](const Setting& each) { return each.name == flag; });
  if (value) push_back({{std::string(flag), std::move(*value)}});
}

void Settings::add_to(flags::CommandLine& line) const {
  for (const Setting& setting : *this) {
    const flags::Flag* const flag = line.command().find(setting.name);
    if (flag == nullptr) continue;
    flag->shape.empty() ? line.toggle(setting.name) : line.flag(setting.name, setting.value);
  }
}

profile::Choice frames_chosen_in(const Settings& source) {
  profile::Choice choice{.name_or_file = source.value("--profile")};
  if (const auto size = source.value("--size")) choice.size = profile::parse_image_size(*size);
  if (const auto format = source.value("--format"))
    choice.format = profile::parse_format(*format).stored;
  if (const auto rate = source.value("--rate"); rate && rate != "max")
    choice.rate_hz = profile::parse_rate(*rate);
  return choice;
}

std::string flag_of(const TomlValue& value) {
  std::string flag = "--" + lower_case(value.key());
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::filesystem::path resolve(const std::filesystem::path& folder, const std::string& path) {
  const char* const home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe)
  const bool from_home = path.starts_with("~/") && home != nullptr;
  return (from_home ? std::filesystem::path(home) / path.substr(2) : folder / path)
      .lexically_normal();
}

void add_setting(Settings& settings, const flags::Flag& flag, const TomlValue& value,
                 const std::filesystem::path& folder, Checks checks) {
  const auto add = [&](const TomlValue& from, const std::string& text) {
    try {
      settings.push_back(
          {{std::string(flag.name), checked(flag, text, folder, checks)}, from.place()});
    } catch (const Error& error) {
      throw from.error(fmt::format("{} {}", value.key(), error.what()));
    }
  };
  if (flag.shape.empty()) {
    if (value.boolean()) settings.push_back({{std::string(flag.name), ""}, value.place()});
  } else if (value.is_table() && flag.shape.ends_with("=VALUE")) {
    for (const TomlValue& each : value.members()) add(each, each.key() + "=" + each.scalar());
  } else if (value.is_list() && flag.use == flags::Use::repeated) {
    for (const TomlValue& each : value.items()) add(each, each.scalar());
  } else if (value.is_list() &&
             (flag.shape.find(',') != std::string_view::npos || flag.shape == "WxH")) {
    std::vector<std::string> parts;
    for (const TomlValue& each : value.items()) parts.push_back(each.scalar());
    add(value, fmt::format("{}", fmt::join(parts, flag.shape == "WxH" ? "x" : ",")));
  } else {
    add(value, value.scalar());
  }
}

}  // namespace ringside::site
