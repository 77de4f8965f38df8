#pragma once

#include <map>

#include "core/recording/readings_writer.hpp"
#include "core/status/reading_tables.hpp"
#include "core/status/recent_sequences.hpp"

namespace ringside::shot {

/// Stores whatever anyone has measured of a recording's frames, as it comes.
class ReadingsCopier {
 public:
  /// The recording begins at block `first`.
  ReadingsCopier(const ring::Observer& ring, std::uint64_t first);

  void note_kept(std::uint64_t sequence) { kept_.add(sequence); }
  /// Takes the new rows. Without `look_around` it makes no system call, and so finds no new
  /// measurer and no death. True if no more can come for the frames kept so far.
  bool copy(recording::PendingReadings& out, bool look_around);

 private:
  [[nodiscard]] std::uint32_t set_of(const status::ReadingTable& table,
                                     recording::PendingReadings& out);

  status::ReadingTables tables_;
  status::RecentSequences kept_;
  std::map<std::uint64_t, std::uint32_t> sets_;  ///< By the table's number.
};

}  // namespace ringside::shot
