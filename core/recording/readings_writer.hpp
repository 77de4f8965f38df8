#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/recording/destination.hpp"
#include "core/recording/readings_format.hpp"
#include "core/status/reading_set.hpp"

namespace ringside::recording {

/// Gathers readings and tags as the bytes of readings.bin, on the thread that adds the frames.
class PendingReadings {
 public:
  /// Of a recording of cuts, each plane's measurers count apart.
  explicit PendingReadings(std::vector<PlaneInfo> planes) noexcept : planes_(std::move(planes)) {}

  /// Returns the number by which its rows go.
  [[nodiscard]] std::uint32_t add_set(const status::ReadingSet& set);
  /// Its measurer owes a row for each frame, though none may come.
  void expect(const status::ReadingSet& set) { rows_by_measurer_.try_emplace(measurer_of(set)); }
  void add_row(std::uint32_t set, std::uint64_t sequence, std::uint64_t tripped,
               std::span<const double> values);
  void add_tags(std::uint64_t sequence, const Tags& tags);

  /// Of that many frames, how many each measurer has left without a row.
  [[nodiscard]] std::map<std::string, std::uint64_t> missing(std::uint64_t frames) const;
  [[nodiscard]] bool empty() const noexcept { return !has_any_; }
  [[nodiscard]] std::vector<std::byte> take();

 private:
  struct Part {
    format::PartHeader header{};
    std::vector<std::byte> content{};
  };

  struct Rows {
    Part part;
    std::uint64_t* count;  ///< Its measurer's.
  };

  [[nodiscard]] std::string measurer_of(const status::ReadingSet& set) const;
  void add_to(Part& part, std::uint64_t sequence, std::span<const std::byte> rest);
  void close(Part& part);

  std::vector<PlaneInfo> planes_;
  std::map<std::string, std::uint64_t> rows_by_measurer_;
  std::vector<Rows> rows_;  ///< By set.
  Part tags_{{.type = format::PartType::tags}};
  std::vector<std::byte> closed_;
  bool has_any_ = false;
};

/// Appends to readings.bin, which it makes when it is first needed. A failure here spoils no frame:
/// the readings from then on are missing.
class ReadingsFile {
 public:
  explicit ReadingsFile(Destination& destination) noexcept : destination_(destination) {}

  void append(std::span<const std::byte> bytes);
  void sync();
  // These two are of what was appended whole.
  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  [[nodiscard]] std::uint32_t crc() const noexcept { return crc_; }
  /// An errno value.
  [[nodiscard]] int error() const noexcept { return error_; }

 private:
  Destination& destination_;
  os::FileDescriptor file_;
  std::uint64_t size_ = 0;
  std::uint32_t crc_ = 0;
  int error_ = 0;
};

}  // namespace ringside::recording
