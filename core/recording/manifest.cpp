#include "core/recording/manifest.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <nlohmann/json.hpp>

#include "core/base/errors.hpp"
#include "core/base/json_object.hpp"
#include "core/base/text.hpp"
#include "core/frame/stream.hpp"
#include "core/os/file_descriptor.hpp"
#include "core/recording/disk.hpp"
#include "core/recording/format.hpp"

namespace ringside::recording {
namespace {

using Json = nlohmann::json;
using TextMap = std::map<std::string, std::string>;

constexpr const char* format_name = "ringside-recording";
// Release 0.1.0 takes an unknown codec for missing frames, and refuses only an unknown version.
constexpr std::uint32_t plain_version = 1;
constexpr std::uint32_t camera_version = 2;
constexpr off_t max_json_bytes = 64U << 20U;

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json parse_json(std::string_view text) {
  if (auto json = parse_object(text)) return std::move(*json);
  throw bad_input("it is not a whole JSON object");
}

/// 64-bit numbers are stored as strings, which every JSON reader keeps whole.
template <class Integer>
Integer integer_in(const Json& object, const char* key) {
  const Json& value = object.at(key);
  const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  Integer number{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || stop != text.data() + text.size()) {
    throw bad_input("\"{}\" is not a whole number", key);
  }
  return number;
}

bool is_set(const Json& object, const char* key) {
  return object.contains(key) && !object.at(key).is_null();
}

std::optional<Duration> duration_in(const Json& object, const char* key) {
  if (!is_set(object, key)) return std::nullopt;
  // The lowest value has no negative.
  return Duration(std::max(integer_in<std::int64_t>(object, key), -forever.count()));
}

Json duration_or_null(const std::optional<Duration>& duration) {
  return duration ? Json(duration->count()) : Json();
}

Json notes_to_json(const std::vector<Note>& notes) {
  Json list = Json::array();
  for (const Note& note : notes) {
    list.push_back({{"text", note.text}, {"utc_ns", std::to_string(note.utc.count())}});
  }
  return list;
}

/// Takes the keys that recording.json and each annotation share.
void merge_shot(ShotInfo& shot, const Json& json) {
  for (auto& [key, value] : json.value("metadata", TextMap{})) shot.metadata[key] = value;
  for (const Json& note : json.value("notes", Json::array())) {
    shot.notes.push_back({.text = note.at("text").get<std::string>(),
                          .utc = duration_in(note, "utc_ns").value_or(Duration{})});
  }
  shot.t0_offset = duration_in(json, "t0_offset_ns").value_or(shot.t0_offset);
}

Manifest manifest_from(const Json& json) {
  if (json.value("format", "") != format_name) {
    throw bad_input("it does not describe a Ringside recording");
  }
  const auto version = integer_in<std::uint32_t>(json, "version");
  if (version < plain_version || version > camera_version) {
    throw bad_input("it has format version {}, and this Ringside reads versions {} to {}", version,
                    plain_version, camera_version);
  }
  Manifest manifest{.stream = frame::stream_from_json(json.at("stream"))};
  const Json& clock = json.at("clock");
  manifest.anchor = {
      .monotonic = Clock::time_point(Duration(integer_in<std::int64_t>(clock, "host_ns"))),
      .since_epoch = Duration(integer_in<std::int64_t>(clock, "utc_ns"))};
  manifest.ring = json.value("ring", "");
  if (is_set(json, "run_id")) manifest.run_id = integer_in<std::uint64_t>(json, "run_id");
  if (is_set(json, "shot")) manifest.shot.number = integer_in<std::uint64_t>(json, "shot");
  if (is_set(json, "every")) manifest.every = integer_in<std::uint64_t>(json, "every");
  merge_shot(manifest.shot, json);
  manifest.shot.rings = json.value("rings", std::vector<std::string>{});
  manifest.settings = json.value("settings", TextMap{});
  manifest.pre = duration_in(json, "pre_ns");
  manifest.post = duration_in(json, "post_ns");
  return manifest;
}

/// Nothing if it is missing. Throws if it cannot be read.
std::optional<std::string> small_file(const std::filesystem::path& path) {
  const os::FileDescriptor file = open_stored(path);
  if (!file && errno == ENOENT) return std::nullopt;
  const off_t size = file ? ::lseek(file.get(), 0, SEEK_END) : -1;
  if (size < 0 || size > max_json_bytes) throw unreadable(path, size < 0 ? errno : EFBIG);
  std::string text(static_cast<std::size_t>(size), '\0');
  if (read_at(file.get(), std::as_writable_bytes(std::span(text)), 0) != text.size()) {
    throw unreadable(path, errno);
  }
  return text;
}

void merge_annotations(ShotInfo& shot, std::string_view lines) {
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    try {
      merge_shot(shot, parse_json(line));
    } catch (const std::exception&) {
      continue;  // Torn by a power cut; the lines after it still count.
    }
  }
}

}  // namespace

std::string to_text(const Manifest& manifest, Compression compression) {
  const ShotInfo& shot = manifest.shot;
  Json json = Json::object();
  json["format"] = format_name;
  json["version"] = compression == Compression::camera ? camera_version : plain_version;
  json["stream"] = frame::stream_to_json(manifest.stream);
  json["clock"]["host_ns"] = std::to_string(manifest.anchor.monotonic.time_since_epoch().count());
  json["clock"]["utc_ns"] = std::to_string(manifest.anchor.since_epoch.count());
  json["ring"] = manifest.ring;
  json["run_id"] = std::to_string(manifest.run_id);
  json["shot"] = shot.number ? Json(*shot.number) : Json();
  json["rings"] = shot.rings;
  json["metadata"] = shot.metadata;
  json["notes"] = notes_to_json(shot.notes);
  json["t0_offset_ns"] = shot.t0_offset.count();
  json["settings"] = manifest.settings;
  json["pre_ns"] = duration_or_null(manifest.pre);
  json["post_ns"] = duration_or_null(manifest.post);
  json["every"] = manifest.every;
  return dump_json(json, 2);
}

Manifest parse_manifest(std::string_view text) {
  try {
    return manifest_from(parse_json(text));
  } catch (const Json::exception&) {
    throw bad_input("a key is missing or has the wrong type");
  } catch (const Error& error) {
    throw Error(error.what(), Error::Kind::bad_input);
  }
}

Manifest load_manifest(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / format::manifest_name;
  const auto text = small_file(path);
  if (!text) throw unreadable(path, ENOENT);
  Manifest manifest;
  try {
    manifest = parse_manifest(*text);
  } catch (const Error& error) {
    throw bad_input("cannot use {}, as {}: restore it from a copy, or use a later Ringside",
                    in_quotes(path.string()), error.what());
  }
  load_annotations(folder, manifest.shot);
  return manifest;
}

void load_annotations(const std::filesystem::path& folder, ShotInfo& shot) {
  merge_annotations(shot, small_file(folder / format::annotations_name).value_or(""));
}

void annotate(const std::filesystem::path& folder, const Annotation& annotation) {
  Json json = Json::object();
  if (!annotation.metadata.empty()) json["metadata"] = annotation.metadata;
  if (!annotation.notes.empty()) json["notes"] = notes_to_json(annotation.notes);
  if (annotation.t0_offset) json["t0_offset_ns"] = annotation.t0_offset->count();
  std::string line = dump_json(json, -1);

  const std::filesystem::path path = folder / format::annotations_name;
  const os::FileDescriptor file(
      ::open(path.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  // NFS cannot append atomically (open(2)), but a lock there also refreshes the file's size.
  if (file) ::flock(file.get(), LOCK_EX);
  struct stat status{};
  int error = file && ::fstat(file.get(), &status) == 0 ? 0 : errno;
  if (error == 0) {
    std::byte last{'\n'};
    if (status.st_size > 0) static_cast<void>(read_at(file.get(), {&last, 1}, status.st_size - 1));
    if (last != std::byte{'\n'}) line.insert(0, 1, '\n');
    error =
        Disk().write_all(Disk::File::manifest, file.get(), std::as_bytes(std::span(line)), 0).error;
  }
  if (error == 0 && ::fsync(file.get()) != 0) error = errno;
  if (error != 0) {
    throw failure("cannot write {} ({}): check the folder's permissions and the free space",
                  in_quotes(path.string()), errno_text(error));
  }
}

Note note_of_now(std::string text) {
  return {.text = std::move(text), .utc = std::chrono::system_clock::now().time_since_epoch()};
}

}  // namespace ringside::recording
