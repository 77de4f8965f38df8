#pragma once

#include <deque>
#include <map>
#include <optional>

#include "core/relay/repeater.hpp"
#include "core/status/reading_tables.hpp"

namespace ringside::relay {

/// Repeats one run's readings in a ring that is filled from it, under that ring's sequences.
class ReadingsRepeater {
 public:
  /// `prefix` goes before each reading's name.
  ReadingsRepeater(const Producer& downstream, std::string prefix, Hearer on_alarm);

  /// Call for every block that was made from block `upstream`, just after its commit.
  void published(std::uint64_t upstream, const FrameStamp& stamp);
  /// The upstream block after the last of those.
  [[nodiscard]] std::uint64_t end() const noexcept;

  // Each takes the number of an upstream table.
  [[nodiscard]] std::optional<std::size_t> columns_of(std::uint64_t table) const;
  void describe(std::uint64_t table, status::ReadingSet set);
  /// A row that it has had before, or whose block was not passed on, is ignored.
  void add(std::uint64_t table, std::uint64_t upstream, std::uint64_t tripped,
           std::span<const double> values);
  /// Call after the rows for the blocks before `passed`.
  void update(std::uint64_t table, bool live, std::uint64_t passed, std::uint64_t tripped);

  /// While nothing is known of the measurers, their last values must not pass for news.
  void suspend();
  /// No row for a block before this one is still awaited.
  [[nodiscard]] std::uint64_t first_awaited() const noexcept;

 private:
  struct Passed {
    std::uint64_t upstream;
    ring::RowKey key;
  };
  struct Copy {
    status::ReadingSet set;
    std::optional<status::OwnTable> table{};
    std::uint64_t next = 0;                       ///< Upstream.
    std::optional<Clock::time_point> next_try{};  ///< While the ring refuses its table.
  };

  [[nodiscard]] bool open(Copy& copy);

  ring::Observer ring_;
  std::string prefix_;
  Hearer on_alarm_;
  std::deque<Passed> passed_;
  std::map<std::uint64_t, Copy> copies_;
};

}  // namespace ringside::relay
