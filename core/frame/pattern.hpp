#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ringside/image.hpp"

namespace ringside::frame {

/// What the pattern source makes when neither a profile nor a flag says otherwise.
inline constexpr ImageLayout default_pattern_image{640, 480, PixelFormat::mono8};
/// Also the rate of a file that has none of its own.
inline constexpr double default_rate_hz = 30;

/// The test pattern: a scene that drifts upwards, with a punched tape down its left edge that
/// makes every row differ from frame to frame. docs/profiles.md gives the formula.
/// Any number of threads may share one.
class Pattern {
 public:
  explicit Pattern(const ImageLayout& image);

  [[nodiscard]] const ImageLayout& image() const noexcept { return image_; }

  /// Writes frame `id` into the first `image().size()` bytes, and returns their checksum.
  std::uint32_t fill(std::uint64_t id, std::span<std::byte> pixels) const;
  /// True if `pixels` are exactly frame `id`.
  [[nodiscard]] bool matches(std::uint64_t id, std::span<const std::byte> pixels) const;

 private:
  void write_rows(std::uint64_t id, std::size_t first, std::size_t count, std::byte* out) const;
  void write_unaligned(std::uint64_t id, std::span<std::byte> pixels) const;

  ImageLayout image_;
  bool whole_byte_rows_;  ///< If not, the two tables hold unpacked samples.
  std::size_t row_bytes_ = 0;
  std::size_t tape_bytes_ = 0;
  std::vector<std::byte> scene_;  ///< One period of rows.
  std::vector<std::byte> tape_;   ///< A row's start for each value of the tape.
};

}  // namespace ringside::frame
