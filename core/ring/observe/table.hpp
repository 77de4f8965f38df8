#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/os/mapping.hpp"
#include "core/ring/layout.hpp"
#include "core/ring/observe/observer.hpp"

namespace ringside::ring {

/// Which block a table's row is about.
struct RowKey {
  std::uint64_t sequence = 0;
  std::uint64_t frame_id = 0;
  Clock::time_point time{};
  std::uint64_t marks = 0;  ///< The owner's own bits.
};

/// Rows of numbers about a ring's blocks, which one participant writes and anyone may read. It
/// holds nobody up, and keeps more rows than the ring has slots. Copies are cheap.
class Table {
 public:
  static constexpr std::uint64_t most_columns = 4096;
  static constexpr std::uint64_t longest_description = std::uint64_t{8} << 20U;

  /// Takes over a table of that description that nobody writes any more, or adds one.
  [[nodiscard]] static Table claim(const Observer& ring, ParticipantId owner,
                                   const std::string& description, std::uint64_t columns);
  /// True if `claim` would have to wait for another.
  [[nodiscard]] static bool is_being_claimed(const Observer& ring) noexcept;
  /// Nothing if no table begins there yet. Makes system calls.
  [[nodiscard]] static std::optional<Table> at(const Observer& ring, std::uint64_t offset);

  [[nodiscard]] std::uint64_t end_offset() const noexcept { return offset_ + mapping_->size(); }
  [[nodiscard]] std::string_view description() const noexcept;
  [[nodiscard]] std::uint64_t columns() const noexcept { return columns_; }
  [[nodiscard]] std::optional<ParticipantId> owner() const noexcept;
  /// Makes one system call.
  [[nodiscard]] bool is_live() const noexcept;
  [[nodiscard]] bool is_retired() const noexcept;

  /// It has the rows from `oldest()` up to, but not including, `written()`.
  [[nodiscard]] std::uint64_t written() const noexcept;
  [[nodiscard]] std::uint64_t oldest() const noexcept;
  /// Every row about a block before this one has been written.
  [[nodiscard]] std::uint64_t passed() const noexcept;
  /// Fills `values` from `first_column` on. Nothing if that row is gone.
  [[nodiscard]] std::optional<RowKey> read(std::uint64_t number, std::span<double> values = {},
                                           std::uint64_t first_column = 0) const noexcept;
  /// The first row about that block or a later one.
  [[nodiscard]] std::uint64_t first_since(std::uint64_t sequence) const noexcept;

  /// For the marks and the requests, which need no order.
  [[nodiscard]] layout::TableHeader& header() const noexcept;

  // For the owner.
  void append(const RowKey& key, std::span<const double> values) const noexcept;
  /// Says that no row will come for any block before `sequence`.
  void pass(std::uint64_t sequence) const noexcept;
  /// Does nothing if another has taken the table over since.
  void close(ParticipantId owner) const noexcept;

 private:
  Table(Observer ring, std::uint64_t offset, std::uint64_t rows, std::uint64_t columns,
        std::uint64_t description_size);
  [[nodiscard]] layout::RowHeader& row(std::uint64_t number) const noexcept;
  void retire_if_forgotten() const noexcept;

  // The geometry is a private copy, so nothing written to the memory can move a bound.
  Observer ring_;
  std::uint64_t offset_;
  std::uint64_t rows_;
  std::uint64_t columns_;
  std::uint64_t description_size_;
  std::uint64_t rows_offset_;
  std::shared_ptr<os::Mapping> mapping_;
};

}  // namespace ringside::ring
