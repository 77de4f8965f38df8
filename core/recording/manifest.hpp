#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/recording/records.hpp"
#include "core/ring/snapshot.hpp"
#include "ringside/frame.hpp"

namespace ringside::recording {

struct Note {
  std::string text;
  Duration utc{};  ///< When it was written, since the epoch.
};

/// What people and the sequencer say about a shot. All text is the user's own: show it as text.
struct ShotInfo {
  std::optional<std::uint64_t> number{};
  std::map<std::string, std::string> metadata{};
  std::vector<Note> notes{};
  Duration t0_offset{};              ///< Time zero is the trigger's time plus this.
  std::vector<std::string> rings{};  ///< All that were armed together, if more than one.
};

/// What is known before the first frame: the content of recording.json.
struct Manifest {
  StreamInfo stream;  ///< With the profile's name. Every frame has the layout `stream.image`.
  ring::ClockAnchor anchor{};
  std::string ring{};
  std::uint64_t run_id = 0;
  ShotInfo shot{};
  std::map<std::string, std::string> settings{};  ///< The camera's, when the archiver began.
  std::optional<Duration> pre{};                  ///< The window asked for around the trigger.
  std::optional<Duration> post{};
  std::uint64_t every = 1;  ///< One frame in so many was asked for.
};

[[nodiscard]] std::string to_text(const Manifest& manifest,
                                  Compression compression = Compression::none);
/// Throws an `Error` of kind `bad_input` whose sentence is only the cause.
[[nodiscard]] Manifest parse_manifest(std::string_view text);
/// A folder's recording.json, with its annotations applied. Throws if it cannot be used.
[[nodiscard]] Manifest load_manifest(const std::filesystem::path& folder);

/// What can be added to a recording after the shot.
struct Annotation {
  std::map<std::string, std::string> metadata{};  ///< Replaces the values of the same keys.
  std::vector<Note> notes{};
  std::optional<Duration> t0_offset{};  ///< Replaces the offset.
};

/// Appends to a file beside the recording, which itself stays as it is.
void annotate(const std::filesystem::path& folder, const Annotation& annotation);
/// Applies what `annotate` has added in that folder.
void load_annotations(const std::filesystem::path& folder, ShotInfo& shot);
[[nodiscard]] Note note_of_now(std::string text);

}  // namespace ringside::recording
