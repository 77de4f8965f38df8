#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "core/os/file_descriptor.hpp"
#include "core/recording/reader.hpp"
#include "core/recording/readings_format.hpp"
#include "core/status/reading_set.hpp"

namespace ringside::recording {

/// The readings and tags of a recording's frames. What is damaged or absent reads as missing. Any
/// number of threads may use one at once.
class StoredReadings {
 public:
  struct Set : status::ReadingSet {
    std::vector<std::size_t> columns{};  ///< Of each of its readings.
  };
  /// `position` is among the frames that were asked about.
  using TakeRow = std::function<void(const Set& set, std::size_t position, std::uint64_t tripped,
                                     std::span<const double> values)>;

  /// Throws only if the file is there but cannot be opened.
  explicit StoredReadings(const Reader& reader);

  /// A name that two measurers use, or one with two units, is "NAME#2" the second time.
  [[nodiscard]] const std::vector<ReadingInfo>& columns() const noexcept { return columns_; }
  [[nodiscard]] const std::map<std::uint32_t, Set>& sets() const noexcept { return sets_; }
  [[nodiscard]] bool has_tags() const noexcept { return has_tags_; }

  /// False if any of what was written has since been lost or changed. Reads the whole file.
  [[nodiscard]] bool is_intact() const;

  // Each takes frames in their order, and is fastest with thousands at a time.
  /// A row of `columns()` for each frame, with NaN for what is missing.
  [[nodiscard]] std::vector<double> values(std::span<const FrameRecord> frames) const;
  /// One of those columns; all NaN if there is none of that name.
  [[nodiscard]] std::vector<double> column(std::span<const FrameRecord> frames,
                                           std::string_view name) const;
  [[nodiscard]] std::vector<Tags> tags(std::span<const FrameRecord> frames) const;
  void for_each_row(std::span<const FrameRecord> frames, const TakeRow& take) const;

 private:
  struct Part {
    format::PartHeader header;
    std::uint64_t offset;  ///< Of its content.
  };
  using TakeWords = std::function<void(const Part& part, std::size_t position,
                                       std::span<const std::uint64_t> words)>;

  /// Empty if it is damaged.
  [[nodiscard]] std::vector<std::uint64_t> content_of(const Part& part) const;
  void add_set(const Part& part, std::map<std::string, std::size_t>& known);
  void visit(format::PartType type, std::span<const FrameRecord> frames,
             const TakeWords& take) const;

  os::FileDescriptor file_;
  ReadingsTally written_;
  std::vector<ReadingInfo> columns_;
  std::map<std::uint32_t, Set> sets_;
  std::vector<Part> parts_;
  bool has_tags_ = false;
};

}  // namespace ringside::recording
