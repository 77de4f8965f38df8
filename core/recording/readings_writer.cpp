#include "core/recording/readings_writer.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace ringside::recording {
namespace {

constexpr std::size_t usual_part_bytes = std::size_t{256} << 10U;

void put_bytes(std::vector<std::byte>& bytes, std::span<const std::byte> more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

}  // namespace

std::string PendingReadings::measurer_of(const status::ReadingSet& set) const {
  for (const PlaneInfo& plane : planes_) {
    const std::string prefix = plane.name + '.';
    const auto is_its = [&prefix](const ReadingInfo& each) {
      return each.name.starts_with(prefix);
    };
    if (std::ranges::all_of(set.readings, is_its)) return prefix + set.measurer;
  }
  return set.measurer;
}

std::uint32_t PendingReadings::add_set(const status::ReadingSet& set) {
  const auto number = static_cast<std::uint32_t>(rows_.size());
  const std::string json = set.to_json();
  Part part{{.type = format::PartType::set, .set = number}};
  put_bytes(part.content, std::as_bytes(std::span(json)));
  close(part);
  rows_.push_back(
      {{{.type = format::PartType::rows, .set = number}}, &rows_by_measurer_[measurer_of(set)]});
  has_any_ = true;
  return number;
}

std::map<std::string, std::uint64_t> PendingReadings::missing(std::uint64_t frames) const {
  std::map<std::string, std::uint64_t> missing;
  for (const auto& [measurer, rows] : rows_by_measurer_) {
    if (rows < frames) missing[measurer] = frames - rows;
  }
  return missing;
}

void PendingReadings::add_row(std::uint32_t set, std::uint64_t sequence, std::uint64_t tripped,
                              std::span<const double> values) {
  auto& [part, count] = rows_.at(set);
  ++*count;
  add_to(part, sequence, std::as_bytes(std::span(&tripped, 1)));
  put_bytes(part.content, std::as_bytes(values));
}

void PendingReadings::add_tags(std::uint64_t sequence, const Tags& tags) {
  add_to(tags_, sequence, std::as_bytes(std::span(tags)));
}

void PendingReadings::add_to(Part& part, std::uint64_t sequence, std::span<const std::byte> rest) {
  if (part.content.size() >= usual_part_bytes) close(part);
  format::PartHeader& header = part.header;
  if (part.content.empty()) header.first_sequence = header.last_sequence = sequence;
  header.first_sequence = std::min(header.first_sequence, sequence);
  header.last_sequence = std::max(header.last_sequence, sequence);
  put_bytes(part.content, std::as_bytes(std::span(&sequence, 1)));
  put_bytes(part.content, rest);
  has_any_ = true;
}

void PendingReadings::close(Part& part) {
  if (part.content.empty()) return;
  part.header.size = static_cast<std::uint32_t>(part.content.size());
  part.header.content_crc = checksum(part.content);
  part.header.crc = part.header.own_crc();
  put_bytes(closed_, std::as_bytes(std::span(&part.header, 1)));
  put_bytes(closed_, part.content);
  part.content.clear();
}

std::vector<std::byte> PendingReadings::take() {
  for (Rows& rows : rows_) close(rows.part);
  close(tags_);
  has_any_ = false;
  return std::exchange(closed_, {});
}

void ReadingsFile::append(std::span<const std::byte> bytes) {
  if (bytes.empty() || error_ != 0) return;
  if (!file_) {
    file_ = os::FileDescriptor(::openat(destination_.folder().descriptor(), format::readings_name,
                                        O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  }
  error_ =
      file_ ? destination_.disk().write_all(Disk::File::readings, file_.get(), bytes, size_).error
            : errno;
  if (error_ != 0) return;
  size_ += bytes.size();
  crc_ = checksum(bytes, crc_);
}

void ReadingsFile::sync() {
  if (file_ && destination_.disk().sync(Disk::File::readings, file_.get()) != 0) error_ = errno;
}

}  // namespace ringside::recording
