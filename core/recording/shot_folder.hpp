#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/recording/records.hpp"

// The folder of a shot of several cameras, which holds a recording for each.
namespace ringside::recording {

/// The content of shot.json, which whoever fires a site's shot writes.
struct ShotList {
  std::uint64_t number = 0;
  Duration utc{};
  std::vector<std::string> cameras{};
  std::map<std::string, std::string> metadata{};

  /// Nothing if the folder has none that can be read.
  [[nodiscard]] static std::optional<ShotList> in(const std::filesystem::path& folder);
  /// Waits for no disk, as a trigger may be waiting. Returns an errno value.
  [[nodiscard]] int write_to(const std::filesystem::path& folder) const;
};

/// The folder of each camera that was expected, whether or not it came to be. Empty if `folder` is
/// a recording itself, or anything else but such a shot.
[[nodiscard]] std::vector<std::filesystem::path> cameras_of_shot(
    const std::filesystem::path& folder);
/// Those, or else `folder` itself.
[[nodiscard]] std::vector<std::filesystem::path> recordings_of_shot(
    const std::filesystem::path& folder);

/// One camera's part of a shot.
struct ShotPart {
  std::filesystem::path folder;
  std::optional<std::string> ring{};
  std::optional<std::uint64_t> shot{};
  Verdict verdict{};
  std::uint64_t triggers_lost = 0;  ///< By its archiver, as far as a ring still tells.
  ReadingsTally readings{};

  [[nodiscard]] static ShotPart absent(const std::filesystem::path& folder);
};

/// "complete, 3 cameras, none lost", or which cameras are not.
[[nodiscard]] std::string describe_shot(const std::vector<ShotPart>& parts);
[[nodiscard]] bool is_complete(const std::vector<ShotPart>& parts);

}  // namespace ringside::recording
