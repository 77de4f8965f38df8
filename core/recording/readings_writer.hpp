#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/recording/destination.hpp"
#include "core/recording/readings_format.hpp"

namespace ringside::recording {

/// Gathers readings and tags as the bytes of readings.bin, on the thread that adds the frames.
class PendingReadings {
 public:
  /// Takes a `status::ReadingSet`'s JSON, and returns the number by which its rows go.
  [[nodiscard]] std::uint32_t add_set(std::string_view json);
  void add_row(std::uint32_t set, std::uint64_t sequence, std::uint64_t tripped,
               std::span<const double> values);
  void add_tags(std::uint64_t sequence, const Tags& tags);

  [[nodiscard]] bool empty() const noexcept { return !has_any_; }
  [[nodiscard]] std::vector<std::byte> take();

 private:
  struct Part {
    format::PartHeader header{};
    std::vector<std::byte> content{};
  };

  void add_to(Part& part, std::uint64_t sequence, std::span<const std::byte> rest);
  void close(Part& part);

  std::vector<Part> rows_;  ///< By set.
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
  /// Of what was appended whole.
  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  /// An errno value.
  [[nodiscard]] int error() const noexcept { return error_; }

 private:
  Destination& destination_;
  os::FileDescriptor file_;
  std::uint64_t size_ = 0;
  int error_ = 0;
};

}  // namespace ringside::recording
