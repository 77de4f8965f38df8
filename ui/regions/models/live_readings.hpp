#pragma once

#include "core/status/reading_tables.hpp"
#include "ui/rings/models/ring_status.hpp"

namespace ringside::ui {

/// Reads every row that a run's measurers write, so that no frame's value goes unseen.
class LiveReadings {
 public:
  explicit LiveReadings(const ring::Observer& ring) : tables_(ring) {
    tables_.start_at(ring.head());
  }

  /// With the extremes since the last call.
  void add_to(RingStatus& status, std::vector<Notice>& notices);

 private:
  status::ReadingTables tables_;
  QString lagging_;
};

}  // namespace ringside::ui
