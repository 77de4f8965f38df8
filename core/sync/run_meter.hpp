#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/readings/meter.hpp"
#include "core/status/reading_tables.hpp"

namespace ringside::sync {

/// One regions file, fitted to one run: its own readings, the table that they go to, and those of
/// other measurers that its limits name.
class RunMeter {
 public:
  /// Throws if the regions do not fit the frames. With `strict` it also throws if no measurer has
  /// a limit's reading, after giving them a moment to begin.
  RunMeter(const readings::Regions& regions, const StreamInfo& stream, const ring::Observer& ring,
           ring::ParticipantId owner, bool strict);

  [[nodiscard]] const status::ReadingSet& set() const noexcept { return set_; }
  [[nodiscard]] const status::OwnTable& table() const noexcept { return *table_; }
  void close_table() noexcept { table_->close(); }

  [[nodiscard]] const std::vector<std::string>& warnings() const noexcept {
    return meter_.warnings();
  }
  /// A table's description is fixed, so the same limits with other `latched_at` go on in a new one.
  void restate(const std::vector<status::Limit>& limits);

  void measure(std::span<const std::byte> pixels) { meter_.measure(pixels, values_); }
  [[nodiscard]] std::span<const double> values() const noexcept { return values_; }
  /// Each limit's reading of the frame just measured. For another's it waits until `deadline`.
  [[nodiscard]] std::span<const double> limited(std::uint64_t sequence, Clock::time_point deadline);
  /// Finds other measurers that have started again.
  void look_around();

 private:
  void await_others(const readings::Regions& regions);
  [[nodiscard]] double others_value(const std::string& reading, std::uint64_t sequence,
                                    Clock::time_point deadline) const;

  ring::Observer ring_;
  ring::ParticipantId owner_;
  readings::Meter meter_;
  status::ReadingSet set_;
  std::vector<std::optional<std::size_t>> own_columns_;  ///< By limit.
  std::optional<status::ReadingTables> others_;
  std::unique_ptr<status::OwnTable> table_;
  std::vector<double> values_;
  std::vector<double> limited_;
};

}  // namespace ringside::sync
