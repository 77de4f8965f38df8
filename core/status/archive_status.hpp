#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/ring/observe/observer.hpp"
#include "core/status/losses.hpp"

namespace ringside::status {

enum class ArchiveState : std::uint8_t { idle, armed, recording, flushing, done, failed, unknown };
[[nodiscard]] std::string_view to_string(ArchiveState state) noexcept;

/// The kind of every event that an archiver logs.
inline constexpr const char* archive_event_kind = "archive";

/// What became of the triggers that an archiver heard.
struct TriggerCounts {
  std::uint64_t started = 0;  ///< Each began a shot.
  std::uint64_t noted = 0;    ///< Each fell in a shot that another had begun.
  std::uint64_t lost = 0;

  TriggerCounts& operator+=(const TriggerCounts& other) noexcept;
  [[nodiscard]] nlohmann::json json() const;
};

struct FinishedShot {
  std::optional<std::uint64_t> shot{};
  bool complete = false;
  std::string verdict{};
  std::uint64_t lost = 0;
};

/// An archiver's status record in the ring.
struct ArchiveStatus {
  ArchiveState state = ArchiveState::idle;
  std::filesystem::path folder{};
  std::optional<std::uint64_t> shot{};
  bool triggered = false;  ///< It waits, or waited, for a trigger.
  bool replaceable = false;
  bool rearms = false;
  bool together = false;      ///< With a site's other archivers.
  bool on_limit = false;      ///< A limit that trips fires it.
  Clock::time_point since{};  ///< When it took this folder, or was armed again.
  Clock::time_point attached{};
  Clock::time_point updated{};             ///< Zero from release 0.1.0.
  std::optional<FinishedShot> previous{};  ///< Of one that has been armed again.
  std::optional<Losses> at_last_shot{};    ///< The ring's, when its last shot began.
  std::uint64_t written = 0;
  std::uint64_t bytes = 0;
  std::uint64_t lost = 0;
  std::optional<double> disk_seconds_left{};
  TriggerCounts triggers{};
  std::optional<bool> complete{};  ///< Once it is over, if it says.
  std::string verdict{};
  std::string reason{};  ///< Why there is no recording, if that is no error.
  std::string error{};

  /// Armed, and silent for so long that it would not hear a trigger either.
  [[nodiscard]] bool is_hung(Clock::time_point now) const noexcept;
  /// This one if it is over, or else the one before.
  [[nodiscard]] std::optional<FinishedShot> last_finished() const;
  /// The folder of all shots, if it numbers them.
  [[nodiscard]] std::filesystem::path shots_folder() const;
  [[nodiscard]] std::string to_json() const;
  [[nodiscard]] static ArchiveStatus from(const nlohmann::json& record);
};

struct ArchiverOnRing {
  ring::ParticipantId id;
  std::string name;
  std::int32_t pid = 0;
  bool alive = false;
  ArchiveStatus status;
};

/// Every archiver that the ring remembers, the latest first.
[[nodiscard]] std::vector<ArchiverOnRing> archivers_on(const ring::Observer& ring);

}  // namespace ringside::status
