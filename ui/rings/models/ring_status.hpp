#pragma once

#include <QString>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/status/archive_status.hpp"
#include "core/status/latest_readings.hpp"
#include "core/status/source_status.hpp"
#include "ringside/frame.hpp"
#include "ui/shared/models/wording.hpp"

// A ring as the operator is told of it. Times are in seconds.
namespace ringside::ui {

/// Something that happened, for the log. One of severity `alarm` stays until acknowledged.
struct Notice {
  ring::Severity severity = ring::Severity::info;
  QString ring{};
  QString sender{};
  QString kind{};
  QString text{};
  Clock::time_point time = Clock::now();
  std::uint64_t run_id =
      0;                 ///< Of the ring that keeps it, where the next console will find it too.
  bool undated = false;  ///< It was so at the first look, and `time` is only when it was seen.
};

struct Latencies {
  double p50 = 0;
  double p99 = 0;
  double max = 0;
};

enum class ConsumerState : std::uint8_t {
  ok,
  missed,
  late,
  stalled,
  holding,
  behind,
  left,
  died,
  unknown,
  // An archiver's.
  idle,
  armed,
  recording,
  flushing,
  done,
  failed
};

enum class RingState : std::uint8_t {
  not_running,
  unreadable,
  grabber_lost,
  failed,
  finished,
  stopped,
  no_camera,
  no_link,
  archiver_hung,
  stale,
  waiting,
  running,
  armed,
  recording,
  flushing,
  remote_armed,
  remote_recording,
  remote_flushing
};

[[nodiscard]] QString state_text(ConsumerState state);
[[nodiscard]] QString state_text(RingState state);

/// How an archiver's state shows in its own row, and on its ring here and across a bridge.
struct ArchiverLook {
  ConsumerState state;
  Tone tone;
  RingState ring = RingState::running;
  RingState remote_ring = RingState::running;
};
[[nodiscard]] ArchiverLook look_of(status::ArchiveState state);

struct ConsumerStatus {
  ring::ParticipantId id;
  QString name;
  status::Role role = status::Role::unknown;
  int pid = 0;
  bool alive = true;
  bool remote = false;  ///< On another host. It is never `alive`, since nothing here can stop it.
  Delivery delivery = Delivery::ordered;
  Wait wait = Wait::futex;
  ConsumerState state = ConsumerState::ok;
  Tone tone = Tone::good;
  std::uint64_t lag = 0;
  std::uint64_t missed = 0;
  std::optional<Latencies> latencies;  ///< Of the frames since the last status.
  std::optional<double> p99;           ///< Over about the last second.
  std::optional<double> cpu;           ///< As a share of one core.
  std::shared_ptr<const ring::Histogram> distribution;

  void show(ConsumerState new_state, Tone new_tone) {
    state = new_state;
    tone = new_tone;
  }
  /// Being late is the least of troubles, and gives way to any other.
  [[nodiscard]] bool is_untroubled() const {
    return tone == Tone::good || state == ConsumerState::late;
  }
  [[nodiscard]] bool is_at_work() const {
    return state == ConsumerState::armed || state == ConsumerState::recording ||
           state == ConsumerState::flushing;
  }
};

/// One that is armed, recording or flushing.
struct ArchiverAtWork : status::ArchiveStatus {
  ring::ParticipantId id;
  QString name;
  bool hung = false;
  double recorded = 0;  ///< The length of its recording so far.
};

/// How long a disk lasts at the ring's data rate.
struct DiskTime {
  double seconds = 0;
  QString host{};  ///< Empty for this one.
};

struct LiveReading {
  ReadingInfo info;
  double latest = NAN;
  double lowest = NAN;  ///< These two are of every frame since the last status.
  double highest = NAN;
};

/// The regions file that is in force on a ring.
struct Measured {
  QString measurer;
  QString file;
  QString text;
  bool operator==(const Measured&) const = default;
};

struct RingStatus {
  QString name;
  std::uint64_t run_id = 0;  ///< 0 if no run has been seen under this name.
  bool live = false;
  bool exists = false;  ///< Its memory is there, even if its producer is not.
  double time = 0;      ///< As a `Timeline` counts.

  RingState state = RingState::not_running;
  QString detail;
  QStringList progress;  ///< Of a recording: its length and its size.
  Tone tone = Tone::quiet;

  std::optional<StreamInfo> stream;
  std::map<std::string, std::string> settings;  ///< As the camera read them back, as text.
  decltype(status::CameraStatus::limits) limits;
  std::uint64_t slots = 0;
  std::uint64_t arena_size = 0;
  std::uint64_t published = 0;
  double rate = 0;                     ///< Measured over about the last second.
  std::optional<double> instant_rate;  ///< Over the last few frames.
  std::optional<double> seconds_held;  ///< What a full ring holds.
  double occupancy = 0;                ///< The share that the slowest consumer has yet to read.
  QString holder;                      ///< The consumer that is filling the ring, if one is.
  std::optional<double> age;           ///< Of the newest frame.
  bool stale = false;
  bool waiting_for_trigger = false;
  std::optional<double> deadline;

  std::uint64_t dropped = 0;
  std::uint64_t missed = 0;  ///< By the consumer that missed most; previews do not count.
  std::uint64_t corrupt = 0;
  std::uint64_t newly_lost = 0;  ///< Since the last status.

  std::vector<LiveReading> readings;
  std::vector<status::LatestReadings::LimitState> limit_states;
  std::optional<Measured> measured;
  QString lagging_measurer;  ///< So far behind that its word says nothing of the present.

  std::vector<ConsumerStatus> consumers;
  std::optional<ArchiverAtWork> archive;  ///< While one is at work.
  std::optional<DiskTime> remote_disk;    ///< While one is at work at the far end of a bridge.

  void show(RingState new_state, Tone new_tone, const QString& new_detail) {
    state = new_state;
    tone = new_tone;
    detail = new_detail;
    progress.clear();
  }
  [[nodiscard]] bool flowing() const { return live && !stale && published != 0; }
  [[nodiscard]] bool watched() const { return flowing() && lagging_measurer.isEmpty(); }
  [[nodiscard]] bool is_armed() const {
    return archive && archive->state == status::ArchiveState::armed;
  }
  [[nodiscard]] std::uint64_t lost() const { return dropped + missed + corrupt; }
};

}  // namespace ringside::ui
