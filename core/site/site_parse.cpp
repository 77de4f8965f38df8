// From a site file's text to a `Site`, or to one sentence with its line.

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/frame/slots.hpp"
#include "core/measure/regions_file.hpp"
#include "core/profile/profile.hpp"
#include "core/readings/meter.hpp"
#include "core/ring/name.hpp"
#include "core/shot/archive_options.hpp"
#include "core/site/site.hpp"
#include "core/status/source_kinds.hpp"

namespace ringside::site {
namespace {

using Names = std::set<std::string_view>;

/// One command's flags as keys.
struct Keys {
  std::string_view command;
  Names except{};
  Names only{};

  [[nodiscard]] bool has(const flags::Flag& flag) const {
    return flag.use != flags::Use::internal && !except.contains(flag.name) &&
           (only.empty() || only.contains(flag.name));
  }
  [[nodiscard]] const flags::Flag* find(std::string_view name) const {
    const flags::Flag* const flag = flags::find_command(command)->find(name);
    return flag != nullptr && has(*flag) ? flag : nullptr;
  }
};

Keys grab_keys() { return {"grab", {"--ring"}}; }
Keys pull_keys() { return {"bridge pull", {"--to", "--follow"}}; }
Keys sync_keys() { return {"sync", {"--ring", "--follow", "--name"}}; }
Keys serve_keys() { return {"bridge serve", {"--ring", "--follow"}}; }

Error unknown_key(const TomlValue& member, std::string_view table, std::initializer_list<Keys> all,
                  Names known) {
  for (const Keys& keys : all) {
    for (const flags::Flag& flag : flags::find_command(keys.command)->flags) {
      if (keys.has(flag)) known.insert(flag.name.substr(2));
    }
  }
  return member.error(fmt::format("{} is not a key of {}: use one of {}", in_quotes(member.key()),
                                  table, fmt::join(known, ", ")));
}

/// What the file already says of a camera's frames.
profile::Profile known_frames(const Settings& source) {
  profile::Profile known = frames_chosen_in(source).load();
  if (source.value("--rate") == "max") known.rate_hz.reset();
  return known;
}

class SiteParser {
 public:
  SiteParser(Site& site, Checks checks)
      : site_(site), folder_(site.file.parent_path()), checks_(checks) {}

  void parse(const TomlValue& root) {
    std::vector<TomlValue> cameras;
    using Value = const TomlValue&;
    root.read({{"logs", [&](Value path) { site_.logs = resolve(folder_, path.text()); }},
               {"shots", [&](Value table) { add_shots(table); }},
               {"camera", [&](Value tables) { cameras = named_tables(tables); }},
               {"relay", [&](Value tables) {
                  for (Value each : named_tables(tables)) add_relay(each);
                }}});
    for (Value each : cameras) add_camera(each);
    if (cameras.empty()) throw root.error("the site has no cameras: add a [camera.NAME]");
    if (checks_ == Checks::files_too) check_limit_trigger();
  }

 private:
  static std::vector<TomlValue> named_tables(const TomlValue& tables) {
    std::vector<TomlValue> members = tables.is_list() ? std::vector{tables} : tables.members();
    if (members.size() > most_rings) {
      throw members[most_rings].error(
          fmt::format("there are too many: keep to {} on a host", most_rings));
    }
    for (const TomlValue& each : members) {
      if (!each.is_table()) {
        throw each.error(
            fmt::format("each {0} needs a name: begin it with [{0}.NAME]", tables.key()));
      }
      try {
        ring::check_name(each.key());
      } catch (const Error& error) {
        throw each.error(error.what());
      }
    }
    return members;
  }

  bool take(Settings& settings, const Keys& keys, const TomlValue& member) const {
    const flags::Flag* const flag = keys.find(flag_of(member));
    if (flag != nullptr) add_setting(settings, *flag, member, folder_, checks_);
    return flag != nullptr;
  }

  void take_all(Settings& settings, const Keys& keys, const TomlValue& table) const {
    for (const TomlValue& member : table.members()) {
      if (!take(settings, keys, member)) throw unknown_key(member, keys.command, {keys}, {});
    }
  }

  void claim(const std::string& thing, const std::string& place) {
    if (const auto [first, is_new] = claims_.try_emplace(thing, place); !is_new) {
      throw bad_input("{}: {} is claimed at {} already: give each its own", place, thing,
                      first->second);
    }
  }

  void add_shots(const TomlValue& table) {
    Shots& shots = site_.shots.emplace();
    const Keys keys{
        "arm", {"--ring", "--out", "--shot", "--site", "--together", "--name", "--attach-timeout"}};
    for (const TomlValue& member : table.members()) {
      if (flag_of(member) == "--folder" || flag_of(member) == "--out") {
        shots.folder = resolve(folder_, member.text());
      } else if (flag_of(member) == "--rearm") {
        shots.rearm = member.boolean();
      } else if (!take(shots.settings, keys, member)) {
        throw unknown_key(member, "[shots]", {keys}, {"folder", "rearm"});
      }
    }
    if (shots.folder.empty()) throw table.error("the shots have no folder: add folder = \"...\"");
    const Names ends{"--pre", "--post", "--frames", "--duration", "--expect-frames"};
    if (shots.rearm && std::ranges::none_of(shots.settings, [&](const Setting& each) {
          return ends.contains(each.name);
        })) {
      throw table.error("a shot would never end, so none could follow it: add post = \"1s\"");
    }
    if (const Setting* const timeout = shots.settings.find("--timeout");
        timeout != nullptr && shots.settings.find("--expect-frames") == nullptr &&
        shots.time("--timeout") <= shots.time("--post")) {
      throw bad_input("{}: timeout would give up inside post: make it longer, or remove it",
                      timeout->place);
    }
  }

  void add_relay(const TomlValue& table) {
    Relay relay{.name = table.key()};
    take_all(relay.settings, {"relay", {"--to", "--follow"}}, table);
    const std::optional<std::string> from = relay.settings.value("--ring");
    if (!from || std::ranges::count(split(*from, ','), relay.name) != 0) {
      throw table.error("a relay makes the ring of its name from others: add ring = \"CAMERA\"");
    }
    claim("ring " + in_quotes(relay.name), table.place());
    site_.relays.push_back(std::move(relay));
  }

  void add_camera(const TomlValue& table) {
    Camera camera{.name = table.key()};
    const std::vector<TomlValue> members = table.members();
    const auto has = [&](std::string_view flag) {
      return std::ranges::count(members, flag, flag_of) != 0;
    };
    if (has("--from") || has("--find")) camera.origin = Camera::Origin::bridge;
    const Keys source = camera.origin == Camera::Origin::bridge ? pull_keys() : grab_keys();
    const Keys sync{"sync",
                    {},
                    {"--regions", "--send", "--silence", "--deadline", "--period", "--tolerance",
                     "--alarm-if", "--on-alarm"}};
    const Keys serve{
        "bridge serve",
        {},
        {"--listen", "--key", "--allow", "--insecure", "--allow-control", "--announce"}};
    Settings checked;
    Settings served;
    bool has_sync = true;
    for (const TomlValue& member : members) {
      if (flag_of(member) == "--sync") {
        member.is_table() ? take_all(checked, sync_keys(), member)
                          : void(has_sync = member.boolean());
      } else if (flag_of(member) == "--serve") {
        take_all(served, serve_keys(), member);
      } else if (!take(camera.source, source, member) && !take(checked, sync, member) &&
                 !take(served, serve, member)) {
        throw unknown_key(member, has("--from") ? "a pulled camera" : "a camera",
                          {source, sync, serve}, {"from", "sync", "serve"});
      }
    }
    if (!has_sync && !checked.empty()) {
      throw bad_input("{}: this needs sync, which is turned off: remove one of them",
                      checked.front().place);
    }
    camera.sync = has_sync ? std::optional(checked) : std::nullopt;
    if (!served.empty()) camera.serve = checked_server(std::move(served), camera.source);
    if (camera.source.empty() && std::ranges::count(site_.relays, camera.name, &Relay::name) != 0) {
      camera.origin = Camera::Origin::relay;
    } else {
      claim("ring " + in_quotes(camera.name), table.place());
    }
    claim_devices(camera.source);
    if (checks_ == Checks::files_too) fit(camera, table);
    site_.cameras.push_back(std::move(camera));
  }

  Settings checked_server(Settings served, const Settings& source) {
    const Setting* const address = served.find("--listen");
    if (address == nullptr) {
      throw bad_input("{}: this is for a camera that is served: add listen = \"HOST:PORT\"",
                      served.front().place);
    }
    if (!address->value.ends_with(":0"))
      claim("address " + in_quotes(address->value), address->place);
    // A host has one key, whether it pulls or serves.
    const Setting* const key = source.find("--key");
    if (key != nullptr && served.find("--allow") != nullptr) served.insert(served.begin(), *key);
    return served;
  }

  void claim_devices(const Settings& source) {
    for (const Setting& setting : source) {
      if (setting.name == "--serial") claim("port " + in_quotes(setting.value), setting.place);
      if (setting.name == "--source" &&
          status::kind_of_source(setting.value) == status::SourceKind::camera) {
        claim("camera " + in_quotes(lower_case(setting.value)), setting.place);
      }
    }
  }

  /// A trip may also come over a bridge, or through a relay from a ring that is not the site's.
  [[nodiscard]] bool may_trip() const {
    const auto has_outside_input = [this](const Relay& relay) {
      return std::ranges::any_of(
          split(relay.settings.value("--ring").value_or(""), ','),
          [this](const std::string& ring) { return !claims_.contains("ring " + in_quotes(ring)); });
    };
    return std::ranges::any_of(site_.relays, has_outside_input) ||
           std::ranges::any_of(site_.cameras, [](const Camera& camera) {
             return camera.origin == Camera::Origin::bridge ||
                    (camera.sync && camera.sync->find("--regions") != nullptr);
           });
  }

  void check_limit_trigger() const {
    if (!site_.shots || may_trip()) return;
    for (const Setting& setting : site_.shots->settings) {
      if (setting.name != "--trigger" || setting.value != status::limit_alarm) continue;
      throw bad_input(
          "{}: no camera has regions, so no limit can fire a shot: give one regions = \"FILE\", or "
          "remove this trigger",
          setting.place);
    }
  }

  /// Holds the regions and the shots' window to what is known of the frames.
  void fit(Camera& camera, const TomlValue& table) const {
    profile::Profile known;
    try {
      if (camera.origin == Camera::Origin::grabber) known = known_frames(camera.source);
    } catch (const Error& error) {
      throw table.error(error.what());
    }
    const auto kind = status::kind_of_source(camera.source.value("--source").value_or("pattern"));
    if (const auto file = camera.sync ? camera.sync->value("--regions") : std::nullopt) {
      const readings::Regions regions = measure::load_regions(*file);
      if (const auto image = known.image(); image && kind != status::SourceKind::file) {
        const readings::Meter meter(regions, {.image = *image});
      }
    }
    if (!site_.shots || !known.rate_hz) return;
    const std::uint64_t history = shot::slots_for_pre(site_.shots->time("--pre"), *known.rate_hz);
    const std::uint64_t needed = history + (kind == status::SourceKind::camera && history != 0
                                                ? frame::driver_queue(*known.rate_hz)
                                                : 0);
    const Setting* const slots = camera.source.find("--slots");
    if (slots != nullptr && parse_count(slots->value) < needed) {
      throw bad_input("{}: {} slots hold too little for the shots' pre: give {} or more",
                      slots->place, slots->value, needed);
    }
    // A second more, since a trigger may come by way of another camera, or another host.
    const auto roomy = needed + static_cast<std::uint64_t>(*known.rate_hz);
    if (slots == nullptr && static_cast<double>(roomy) > 2 * *known.rate_hz) {
      camera.source.push_back({{"--slots", std::to_string(roomy + 2)}, table.place()});
    }
  }

  Site& site_;
  std::filesystem::path folder_;
  Checks checks_;
  std::map<std::string, std::string> claims_;
};

}  // namespace

std::filesystem::path default_logs() {
  const char* const state = std::getenv("XDG_STATE_HOME");  // NOLINT(concurrency-mt-unsafe)
  return resolve("/", state != nullptr && *state == '/' ? state : "~/.local/state") /
         "ringside/logs";
}

Site Site::parse(std::string_view text, const std::filesystem::path& file, Checks checks) {
  Site site{.file = std::filesystem::absolute(file).lexically_normal()};
  SiteParser(site, checks).parse(TomlValue::parse(text, file.native(), "site file"));
  return site;
}

}  // namespace ringside::site
