#include "app/commands/recording_flags.hpp"

#include "core/base/units.hpp"
#include "core/recording/numbered.hpp"

namespace ringside::cli {

void declare_metadata(Flags& flags, std::map<std::string, std::string>& metadata) {
  flags.value("--meta", [&metadata](const std::string& text) {
    const auto [key, value] = key_and_value(text);
    metadata[key] = value;
  });
}

void declare_annotation(Flags& flags, recording::Annotation& annotation) {
  declare_metadata(flags, annotation.metadata);
  flags.value("--note", [&annotation](const std::string& text) {
    if (!text.empty()) annotation.notes.push_back(recording::note_of_now(text));
  });
  flags.parsed("--t0-offset", annotation.t0_offset, parse_duration);
}

void RecordingFlags::declare(Flags& flags) {
  flags.text("--out", out);
  flags.count("--shot", options.shot.number, 0, recording::largest_shot_number);
  declare_annotation(flags, annotation);
  using enum recording::Compression;
  flags.choice("--compress", options.writer.compress, {none, lz4, camera});
  flags.parsed("--reserve", options.reserve, parse_size);
}

shot::ArchiveOptions RecordingFlags::options_for(Invocation& invocation) const {
  shot::ArchiveOptions whole = options;
  whole.shot.metadata = annotation.metadata;
  whole.shot.notes = annotation.notes;
  whole.shot.t0_offset = annotation.t0_offset.value_or(Duration{});
  whole.on_event = [&invocation](const ring::Event& event) {
    if (event.severity == ring::Severity::info) invocation.note(event.text);
    if (event.severity == ring::Severity::warning) invocation.warn(event.text);
    if (event.severity == ring::Severity::alarm) invocation.alarm(event.text);
  };
  return whole;
}

}  // namespace ringside::cli
