#pragma once

#include <unistd.h>

#include <algorithm>
#include <list>
#include <utility>
#include <vector>

#include "core/ring/observe/table.hpp"
#include "core/status/reading_set.hpp"

namespace ringside::status {

/// How long whoever ends a recording or a run waits for live measurers to catch up.
inline constexpr Duration patience_for_readings = std::chrono::seconds(2);

/// One measurer's table, and how far its reader has come in it.
struct ReadingTable {
  ring::Table table;
  ReadingSet set;
  std::uint64_t number = 0;  ///< Tells it from the run's other tables, in every process.
  bool live = false;         ///< As of the last `refresh`.
  std::uint64_t next = 0;
  std::vector<double> values{};

  [[nodiscard]] bool has_more() const noexcept { return live || next < table.written(); }
  /// Calls `take(key, values)` for each new row about a block before `end`.
  template <class Take>
  void follow(std::uint64_t end, Take take) {
    const std::uint64_t written = table.written();
    for (; next < written; ++next) {
      next = std::max(next, table.oldest());
      const std::optional<ring::RowKey> key = table.read(next, values);
      if (key && key->sequence >= end) return;
      if (key) take(*key, std::span<const double>(values));
    }
  }
};

/// Finds the readings of a run, whoever publishes them.
class ReadingTables {
 public:
  explicit ReadingTables(ring::Observer ring);

  /// Looks for new tables, and at who is alive. Makes system calls.
  void refresh();
  /// Has every table, later ones too, followed from that block on.
  void start_at(std::uint64_t sequence);
  /// True once every live measurer has dealt with the blocks before `sequence`.
  [[nodiscard]] bool have_passed(std::uint64_t sequence) const noexcept;

  [[nodiscard]] auto begin() noexcept { return tables_.begin(); }
  [[nodiscard]] auto end() noexcept { return tables_.end(); }
  [[nodiscard]] auto begin() const noexcept { return tables_.begin(); }
  [[nodiscard]] auto end() const noexcept { return tables_.end(); }

 private:
  ring::Observer ring_;
  std::uint64_t next_offset_;
  std::uint64_t start_ = 0;
  std::list<ReadingTable> tables_;
};

/// A table that its owner closes when it is done.
class OwnTable {
 public:
  OwnTable(const ring::Observer& ring, ring::ParticipantId owner, const ReadingSet& set)
      : table_(ring::Table::claim(ring, owner, set.to_json(), set.readings.size())),
        owner_(owner) {}
  OwnTable(const OwnTable&) = delete;
  OwnTable& operator=(const OwnTable&) = delete;
  ~OwnTable() { close(); }

  void close() noexcept {
    // Only once, and a forked child leaves its parent's alone.
    if (::getpid() == std::exchange(pid_, 0)) table_.close(owner_);
  }

  [[nodiscard]] const ring::Table* operator->() const noexcept { return &table_; }
  [[nodiscard]] const ring::Table& operator*() const noexcept { return table_; }

 private:
  ring::Table table_;
  ring::ParticipantId owner_;
  pid_t pid_ = ::getpid();
};

/// The name under which that participant's readings go.
[[nodiscard]] std::string measurer_name(const ring::Observer& ring, ring::ParticipantId who);

}  // namespace ringside::status
