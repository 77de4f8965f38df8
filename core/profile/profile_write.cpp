#include <fmt/format.h>

#include "core/profile/profile.hpp"
#include "core/toml/text.hpp"

// toml++ would sort the keys, and the order of features matters to a camera.
namespace ringside::profile {
namespace {

std::string toml_duration(Duration duration) {
  std::int64_t count = duration.count();
  for (const char* unit : {"ns", "us", "ms"}) {
    if (count % 1000 != 0) return fmt::format("\"{}{}\"", count, unit);
    count /= 1000;
  }
  return fmt::format("\"{}s\"", count);
}

std::string toml_position(PixelPosition position) {
  return fmt::format("[{}, {}]", position.x, position.y);
}

class TomlWriter {
 public:
  void table(std::string_view name) { out_ += fmt::format("\n[{}]\n", name); }
  template <class T>
  void raw(std::string_view key, const T& value) {
    out_ += fmt::format("{} = {}\n", key, value);
  }
  template <class T>
  void raw(std::string_view key, const std::optional<T>& value) {
    if (value) raw(key, *value);
  }
  /// Empty text is the default, and is left out.
  void text(std::string_view key, std::string_view value) {
    if (!value.empty()) raw(key, toml_text(value));
  }
  void features(std::string_view name, const std::vector<Feature>& all) {
    if (all.empty()) return;
    table(name);
    for (const auto& [key, value] : all) {
      const bool bare = is_feature_name(key) && !key.ends_with(']');
      raw(bare ? key : toml_text(key), toml_text(value));
    }
  }
  [[nodiscard]] std::string finish() { return std::move(out_); }

 private:
  std::string out_;
};

void write_gige(TomlWriter& out, const GigeSettings& gige) {
  out.table("gige");
  out.raw("socket_buffer", gige.socket_buffer);
  out.raw("resend", gige.resend);
  out.raw("packet_timeout", toml_duration(gige.packet_timeout));
  out.raw("frame_timeout", toml_duration(gige.frame_timeout));
  out.raw("leader_timeout", toml_duration(gige.leader_timeout));
}

void write_serial(TomlWriter& out, const SerialSettings& serial) {
  out.table("serial");
  out.text("device", serial.device.native());
  out.raw("baud", serial.baud);
  out.raw("terminator", toml_text(serial.terminator));
  out.raw("timeout", toml_duration(serial.timeout));
  std::string list;
  for (const auto& [send, expect] : serial.commands) {
    list += fmt::format("  {{ send = {}, expect = {} }},\n", toml_text(send), toml_text(expect));
  }
  out.raw("commands", fmt::format("[\n{}]", list));
}

void write_display(TomlWriter& out, const DisplaySettings& display) {
  out.table("display");
  out.raw("flip_horizontal", display.flip_horizontal);
  out.raw("flip_vertical", display.flip_vertical);
  out.raw("rotation", display.rotation);
  if (display.crosshair) out.raw("crosshair", toml_position(*display.crosshair));
  out.text("reference", display.reference.native());
  out.raw("reference_opacity", display.reference_opacity);
  out.text("dark_frame", display.dark_frame.native());
  out.text("colour_map", display.colour_map);
  std::string list;
  for (const PixelPosition pixel : display.hot_pixels) {
    list += fmt::format("  {},\n", toml_position(pixel));
  }
  if (!list.empty()) out.raw("hot_pixels", fmt::format("[\n{}]", list));
}

}  // namespace

std::string_view to_string(TriggerMode mode) noexcept {
  if (mode == TriggerMode::off) return "off";
  return mode == TriggerMode::external ? "external" : "software";
}

std::string to_toml(const Profile& profile) {
  TomlWriter out;
  out.text("description", profile.description);
  out.raw("width", profile.width);
  out.raw("height", profile.height);
  out.raw("offset_x", profile.offset_x);
  out.raw("offset_y", profile.offset_y);
  if (profile.format) {
    out.text("format",
             profile.wire() != nullptr ? profile.wire()->name : to_string(*profile.format));
  }
  if (profile.big_endian) out.text("byte_order", *profile.big_endian ? "big" : "little");
  out.raw("rate", profile.rate_hz);
  if (profile.exposure) out.raw("exposure", toml_duration(*profile.exposure));
  out.raw("gain", profile.gain);
  if (profile.trigger) {
    out.table("trigger");
    out.text("mode", to_string(profile.trigger->mode));
    out.text("source", profile.trigger->source);
    out.text("activation", profile.trigger->activation);
  }
  out.features("features", profile.features);
  if (profile.gige != GigeSettings{}) write_gige(out, profile.gige);
  const bool usual_bound = profile.gentl.most_buffers == GentlSettings{}.most_buffers;
  if (profile.gentl.frames_per_buffer != 1 || !usual_bound) {
    out.table("gentl");
    out.raw("frames_per_buffer", profile.gentl.frames_per_buffer);
    if (!usual_bound) out.raw("most_buffers", profile.gentl.most_buffers);
  }
  out.features("gentl.interface", profile.gentl.interface);
  out.features("gentl.device", profile.gentl.device);
  out.features("gentl.stream", profile.gentl.stream);
  if (profile.counter) {
    out.table("counter");
    out.raw("offset", profile.counter->offset);
    out.raw("bytes", profile.counter->bytes);
    out.text("byte_order", profile.counter->big_endian ? "big" : "little");
  }
  if (profile.serial) write_serial(out, *profile.serial);
  if (profile.display != DisplaySettings{}) write_display(out, profile.display);
  return out.finish();
}

}  // namespace ringside::profile
