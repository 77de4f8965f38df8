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

std::uint32_t PendingReadings::add_set(std::string_view json) {
  const auto set = static_cast<std::uint32_t>(rows_.size());
  Part part{{.type = format::PartType::set, .set = set}};
  put_bytes(part.content, std::as_bytes(std::span(json)));
  close(part);
  rows_.push_back({{.type = format::PartType::rows, .set = set}});
  has_any_ = true;
  return set;
}

void PendingReadings::add_row(std::uint32_t set, std::uint64_t sequence, std::uint64_t tripped,
                              std::span<const double> values) {
  Part& part = rows_.at(set);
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
  for (Part& part : rows_) close(part);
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
  if (error_ == 0) size_ += bytes.size();
}

void ReadingsFile::sync() {
  if (file_ && destination_.disk().sync(Disk::File::readings, file_.get()) != 0) error_ = errno;
}

}  // namespace ringside::recording
