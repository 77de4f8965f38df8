#include "core/recording/stored_readings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>

#include "core/recording/disk.hpp"

namespace ringside::recording {

using format::PartType;

StoredReadings::StoredReadings(const Reader& reader)
    : file_(open_stored(reader.folder() / format::readings_name)),
      written_(reader.readings_tally()) {
  if (!file_ && errno != ENOENT) throw unreadable(reader.folder() / format::readings_name, errno);
  std::map<std::string, std::size_t> known;
  format::PartHeader header{};
  const auto bytes = std::as_writable_bytes(std::span(&header, 1));
  for (std::uint64_t offset = 0;
       file_ && read_at(file_.get(), bytes, offset) == sizeof header &&
       header.crc == header.own_crc() && header.size <= format::largest_part;
       offset += sizeof header + header.size) {
    const Part part{header, offset + sizeof header};
    if (header.type == PartType::set) add_set(part, known);
    if (header.type == PartType::tags) has_tags_ = true;
    parts_.push_back(part);
  }
}

std::vector<std::uint64_t> StoredReadings::content_of(const Part& part) const {
  std::vector<std::uint64_t> words((std::size_t{part.header.size} + 7) / 8);
  const auto bytes = std::as_writable_bytes(std::span(words)).first(part.header.size);
  const bool whole = read_at(file_.get(), bytes, part.offset) == bytes.size() &&
                     checksum(bytes) == part.header.content_crc;
  if (!whole) words.clear();
  return words;
}

bool StoredReadings::is_intact() const {
  std::vector<std::byte> room(std::size_t{64} << 10U);
  std::uint32_t crc = 0;
  for (std::uint64_t offset = 0; offset < written_.bytes; offset += room.size()) {
    const auto piece =
        std::span(room).first(std::min<std::uint64_t>(room.size(), written_.bytes - offset));
    if (!file_ || read_at(file_.get(), piece, offset) != piece.size()) return false;
    crc = checksum(piece, crc);
  }
  return crc == written_.crc;
}

void StoredReadings::add_set(const Part& part, std::map<std::string, std::size_t>& known) {
  const std::vector<std::uint64_t> words = content_of(part);
  if (words.empty()) return;
  auto described =
      status::ReadingSet::from({reinterpret_cast<const char*>(words.data()), part.header.size});
  if (!described) return;
  Set set{*std::move(described)};
  for (const ReadingInfo& reading : set.readings) {
    const std::string key = fmt::format("{}\n{}\n{}", reading.name, reading.unit, set.measurer);
    const auto [column, is_new] = known.try_emplace(key, columns_.size());
    set.columns.push_back(column->second);
    if (!is_new) continue;
    const std::size_t uses = ++known[reading.name];
    columns_.push_back(
        {uses == 1 ? reading.name : fmt::format("{}#{}", reading.name, uses), reading.unit});
  }
  sets_.emplace(part.header.set, std::move(set));
}

void StoredReadings::visit(PartType type, std::span<const FrameRecord> frames,
                           const TakeWords& take) const {
  std::vector<std::pair<std::uint64_t, std::size_t>> positions;
  for (std::size_t position = 0; position < frames.size(); ++position) {
    if (frames[position].known) positions.emplace_back(frames[position].sequence, position);
  }
  const auto first_since = [&](std::uint64_t sequence) {
    return std::ranges::lower_bound(positions, std::pair(sequence, std::size_t{0}));
  };
  for (const Part& part : parts_) {
    if (part.header.type != type) continue;
    const auto nearest = first_since(part.header.first_sequence);
    if (nearest == positions.end() || nearest->first > part.header.last_sequence) continue;
    const auto set = sets_.find(part.header.set);
    if (type == PartType::rows && set == sets_.end()) continue;
    const std::size_t length = type == PartType::rows ? 2 + set->second.columns.size() : 5;
    const std::vector<std::uint64_t> words = content_of(part);
    for (std::span rest(words); rest.size() >= length; rest = rest.subspan(length)) {
      const auto found = first_since(rest[0]);
      if (found != positions.end() && found->first == rest[0]) {
        take(part, found->second, rest.subspan(1, length - 1));
      }
    }
  }
}

void StoredReadings::for_each_row(std::span<const FrameRecord> frames, const TakeRow& take) const {
  std::vector<double> values;
  visit(PartType::rows, frames, [&](const Part& part, std::size_t position, auto words) {
    values.clear();
    for (const std::uint64_t word : words.subspan(1)) values.push_back(std::bit_cast<double>(word));
    take(sets_.at(part.header.set), position, words[0], values);
  });
}

std::vector<double> StoredReadings::values(std::span<const FrameRecord> frames) const {
  std::vector<double> table(frames.size() * columns_.size(), NAN);
  for_each_row(frames, [&](const Set& set, std::size_t position, std::uint64_t, auto row) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (!std::isnan(row[at])) table[(position * columns_.size()) + set.columns[at]] = row[at];
    }
  });
  return table;
}

std::vector<double> StoredReadings::column(std::span<const FrameRecord> frames,
                                           std::string_view name) const {
  const auto wanted = static_cast<std::size_t>(
      std::ranges::find(columns_, name, &ReadingInfo::name) - columns_.begin());
  std::vector<double> column(frames.size(), NAN);
  for_each_row(frames, [&](const Set& set, std::size_t position, std::uint64_t /*tripped*/,
                           std::span<const double> values) {
    const auto own = std::ranges::find(set.columns, wanted);
    if (own != set.columns.end())
      column[position] = *(values.begin() + (own - set.columns.begin()));
  });
  return column;
}

std::vector<Tags> StoredReadings::tags(std::span<const FrameRecord> frames) const {
  std::vector<Tags> all(frames.size());
  visit(PartType::tags, frames, [&](const Part&, std::size_t position, auto words) {
    std::ranges::copy(words, all[position].begin());
  });
  return all;
}

}  // namespace ringside::recording
