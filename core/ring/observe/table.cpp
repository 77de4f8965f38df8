#include "core/ring/observe/table.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <thread>

#include "core/base/errors.hpp"
#include "core/os/liveness.hpp"
#include "core/ring/creation.hpp"
#include "core/ring/stamped.hpp"

namespace ringside::ring {
namespace {

using layout::TableHeader;

constexpr std::uint64_t most_table_rows = std::uint64_t{1} << 36U;
constexpr std::size_t most_live_tables = 256;

constexpr std::uint64_t row_bytes(std::uint64_t columns) noexcept {
  return sizeof(layout::RowHeader) + (columns * sizeof(layout::Word));
}

std::uint64_t rows_offset_for(std::uint64_t description_size) noexcept {
  return os::round_up(sizeof(TableHeader) + description_size, os::page_size());
}

std::uint64_t table_bytes(std::uint64_t rows, std::uint64_t columns,
                          std::uint64_t description_size) noexcept {
  return rows_offset_for(description_size) +
         os::round_up(rows * row_bytes(columns), os::page_size());
}

/// Beyond the ring's slots, as a reader comes to a row a little after its frame.
std::uint64_t rows_for(const RunInfo& run, std::uint64_t columns) noexcept {
  constexpr std::uint64_t spare_bytes = std::uint64_t{4} << 20U;
  return run.slots + std::clamp<std::uint64_t>(spare_bytes / row_bytes(columns), 2048, 16'384);
}

constexpr std::uint64_t owner_word(ParticipantId owner) noexcept {
  return (std::uint64_t{owner.incarnation} << 32U) | owner.place;
}

void take_table_lock(const os::ByteLock& lock, const RunInfo& run, ParticipantId owner) {
  // Frames wait while a producer does.
  const auto deadline =
      Clock::now() + std::chrono::milliseconds(owner == producer_id ? 500 : 10'000);
  while (!lock.try_lock(layout::table_lock_byte)) {
    if (Clock::now() > deadline) {
      throw failure("a paused process is adding readings to ring {}: let it go on, or end it",
                    in_quotes(run.name));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

Table::Table(Observer ring, std::uint64_t offset, std::uint64_t rows, std::uint64_t columns,
             std::uint64_t description_size)
    : ring_(std::move(ring)),
      offset_(offset),
      rows_(rows),
      columns_(columns),
      description_size_(description_size),
      rows_offset_(rows_offset_for(description_size)),
      mapping_(std::make_shared<os::Mapping>(ring_.region()->file(), offset,
                                             table_bytes(rows, columns, description_size),
                                             os::Protection::writable)) {}

std::optional<Table> Table::at(const Observer& ring, std::uint64_t offset) {
  const int file = ring.region()->file();
  const auto word_at = [&](std::size_t field) {
    std::uint64_t word = 0;
    const bool whole = ::pread(file, &word, sizeof word, static_cast<off_t>(offset + field)) == 8;
    std::atomic_thread_fence(std::memory_order_acquire);  // [table] pairs with Table::claim
    return whole ? word : 0;
  };
  const std::uint64_t magic = word_at(offsetof(TableHeader, magic));
  if (magic == 0) return {};
  const std::uint64_t rows = word_at(offsetof(TableHeader, rows));
  const std::uint64_t columns = word_at(offsetof(TableHeader, columns));
  const std::uint64_t described = word_at(offsetof(TableHeader, description_size));
  struct stat object{};
  if (magic != TableHeader::table_magic || rows == 0 || rows > most_table_rows ||
      columns > most_columns || described > longest_description || ::fstat(file, &object) != 0 ||
      offset + table_bytes(rows, columns, described) > static_cast<std::uint64_t>(object.st_size)) {
    throw ring.region()->damaged("one of its tables of readings makes no sense");
  }
  return Table(ring, offset, rows, columns, described);
}

Table Table::claim(const Observer& ring, ParticipantId owner, const std::string& description,
                   std::uint64_t columns) {
  const Region& region = *ring.region();
  const os::ByteLock lock(region.file());
  take_table_lock(lock, ring.info(), owner);
  std::optional<Table> mine;
  std::size_t kept = 0;
  std::uint64_t offset = region.tables_offset();
  while (const std::optional<Table> table = at(ring, offset)) {
    offset = table->end_offset();
    if (table->is_retired()) continue;
    ++kept;
    if (table->is_live()) continue;
    if (!mine && table->description() == description && table->columns() == columns) {
      mine = table;
    } else {
      table->retire_if_forgotten();
    }
  }
  if (!mine) {
    if (kept >= most_live_tables) {
      throw failure("ring {} has {} sets of readings already: let their frames pass first",
                    in_quotes(ring.info().name), kept);
    }
    const std::uint64_t rows = rows_for(ring.info(), columns);
    extend_ring(region, offset, table_bytes(rows, columns, description.size()));
    mine = Table(ring, offset, rows, columns, description.size());
    poke(mine->header().rows, rows);
    poke(mine->header().columns, columns);
    poke(mine->header().description_size, description.size());
    std::memcpy(mine->mapping_->data() + sizeof(TableHeader), description.data(),
                description.size());
  }
  mine->mapping_->fault_in();
  TableHeader& header = mine->header();
  poke(header.marks_to_clear, 0);
  header.owner.store(owner_word(owner), std::memory_order_release);         // [owner]
  header.magic.store(TableHeader::table_magic, std::memory_order_release);  // [table]
  return *std::move(mine);
}

bool Table::is_being_claimed(const Observer& ring) noexcept {
  return os::is_locked(ring.region()->file(), layout::table_lock_byte);
}

/// Once its frames have been out of the ring for a whole lap, nobody can still want its rows.
void Table::retire_if_forgotten() const noexcept {
  const std::uint64_t oldest_block = peek(ring_.region()->producer().oldest);
  if (written() != 0 && passed() + ring_.info().slots > oldest_block) return;
  header().owner.store(TableHeader::retired, std::memory_order_release);  // [owner]
  const std::uint64_t kept = os::page_size();
  ::fallocate(ring_.region()->file(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(offset_ + kept), static_cast<off_t>(mapping_->size() - kept));
}

TableHeader& Table::header() const noexcept {
  return *reinterpret_cast<TableHeader*>(mapping_->data());
}

std::string_view Table::description() const noexcept {
  return {reinterpret_cast<const char*>(mapping_->data()) + sizeof(TableHeader), description_size_};
}

layout::RowHeader& Table::row(std::uint64_t number) const noexcept {
  return *reinterpret_cast<layout::RowHeader*>(mapping_->data() + rows_offset_ +
                                               (number % rows_ * row_bytes(columns_)));
}

std::optional<ParticipantId> Table::owner() const noexcept {
  const std::uint64_t word = header().owner.load(std::memory_order_acquire);  // [owner]
  const auto place = static_cast<std::uint32_t>(word);
  if (word == 0 || place >= layout::places) return {};
  return ParticipantId{place, static_cast<std::uint32_t>(word >> 32U)};
}

bool Table::is_live() const noexcept {
  const std::optional<ParticipantId> who = owner();
  return who && ring_.is_present(*who);
}

bool Table::is_retired() const noexcept { return peek(header().owner) == TableHeader::retired; }

std::uint64_t Table::written() const noexcept {
  return header().written.load(std::memory_order_acquire);  // [row] pairs with append
}

std::uint64_t Table::oldest() const noexcept {
  const std::uint64_t end = written();
  return is_retired() ? end : end - std::min(end, rows_);
}

std::uint64_t Table::passed() const noexcept {
  return header().passed.load(std::memory_order_acquire);  // [pass] pairs with pass
}

std::optional<RowKey> Table::read(std::uint64_t number, std::span<double> values,
                                  std::uint64_t first_column) const noexcept {
  if (first_column + values.size() > columns_ || is_retired() || number >= written()) return {};
  const layout::RowHeader& entry = row(number);
  const auto* words = reinterpret_cast<const layout::Word*>(&entry + 1) + first_column;
  RowKey key;
  const bool whole = read_stamped(entry.stamp, number + 1, [&] {
    key = {peek(entry.sequence), peek(entry.frame_id), to_time(peek(entry.time_ns)),
           peek(entry.marks)};
    for (double& value : values) value = std::bit_cast<double>(peek(*words++));
  });
  return whole ? std::optional(key) : std::nullopt;
}

std::uint64_t Table::first_since(std::uint64_t sequence) const noexcept {
  std::uint64_t first = oldest();
  for (std::uint64_t end = written(); first < end;) {
    const std::uint64_t middle = first + ((end - first) / 2);
    if (const auto key = read(middle); key && key->sequence >= sequence) {
      end = middle;
    } else {
      first = middle + 1;
    }
  }
  return first;
}

void Table::append(const RowKey& key, std::span<const double> values) const noexcept {
  const std::uint64_t number = peek(header().written);
  // One that took this table over may begin with frames that it already has.
  if (number != 0 && key.sequence < peek(row(number - 1).sequence)) return;
  layout::RowHeader& entry = row(number);
  auto* words = reinterpret_cast<layout::Word*>(&entry + 1);
  write_stamped(entry.stamp, number + 1, [&] {
    poke(entry.sequence, key.sequence);
    poke(entry.frame_id, key.frame_id);
    poke(entry.time_ns, to_word(key.time));
    poke(entry.marks, key.marks);
    for (const double value : values.first(std::min<std::size_t>(values.size(), columns_))) {
      poke(*words++, std::bit_cast<std::uint64_t>(value));
    }
  });
  if (peek(header().marks) != key.marks) poke(header().marks, key.marks);
  header().written.store(number + 1, std::memory_order_release);  // [row]
  pass(key.sequence + 1);
}

void Table::pass(std::uint64_t sequence) const noexcept {
  if (sequence <= peek(header().passed)) return;
  header().passed.store(sequence, std::memory_order_release);  // [pass]
}

void Table::close(ParticipantId owner) const noexcept {
  std::uint64_t own = owner_word(owner);
  header().owner.compare_exchange_strong(own, 0, std::memory_order_release,
                                         std::memory_order_relaxed);  // [owner]
}

}  // namespace ringside::ring
