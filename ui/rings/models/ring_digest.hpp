#pragma once

#include <deque>
#include <map>
#include <vector>

#include "ui/rings/models/ring_status.hpp"

namespace ringside::ui {

/// Turns the snapshots of one run, in order, into statuses and notices of what changed.
class RingDigest {
 public:
  RingDigest(const ring::RunInfo& run, std::optional<StreamInfo> stream);

  [[nodiscard]] RingStatus digest(const ring::Snapshot& snapshot, std::vector<Notice>& notices);

 private:
  struct ConsumerMemory {
    std::shared_ptr<const ring::Histogram> previous;
    std::shared_ptr<const ring::Histogram> second_start;
    double second_time = 0;
    std::optional<Duration> second_cpu;
    std::optional<double> p99;
    std::optional<double> cpu;
    std::uint64_t missed = 0;
    std::uint64_t charged = 0;
    ring::Presence presence = ring::Presence::alive;
    status::ArchiveState archive_state = status::ArchiveState::unknown;
    double state_since = 0;
    bool disk_low = false;
    bool hung = false;
  };
  struct Progress {
    double time = 0;  ///< Of the newest frame, which makes a rate exact.
    std::uint64_t published = 0;
  };

  void measure_flow(const ring::Snapshot& snapshot);
  void digest_consumer(const ring::ConsumerSnapshot& consumer);
  void measure_consumer(const ring::ConsumerSnapshot& consumer, ConsumerMemory& memory,
                        ConsumerStatus& row) const;
  void digest_archiver(const status::ArchiveStatus& archive, ConsumerMemory& memory,
                       ConsumerStatus& row);
  void count_losses(const ring::Snapshot& snapshot);
  void name_state(const ring::Snapshot& snapshot, status::SourceState origin);
  void notice_end(End end);
  void notice(ring::Severity severity, const QString& sender, const char* kind,
              const QString& text);

  ring::RunInfo run_;
  std::optional<StreamInfo> stream_;
  RingStatus last_;
  RingStatus status_;
  End end_ = End::running;
  std::deque<Progress> progress_;
  std::map<ring::ParticipantId, ConsumerMemory> consumers_;
  std::vector<Notice> notices_;
};

}  // namespace ringside::ui
