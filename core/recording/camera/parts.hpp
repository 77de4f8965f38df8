#pragma once

#include <vector>

#include "core/recording/camera/kernel.hpp"
#include "ringside/frame.hpp"

namespace ringside::recording::camera {

/// A stretch of a frame's bytes that is coded as one array of samples: an image, or what lies
/// between the images of a cut. Every byte is kept, padding too.
struct Part {
  enum class Form : std::uint8_t {
    plain,   ///< The bytes are the samples.
    split,   ///< Each sample has several words: all the first ones, then all the second, and so on.
    packed,  ///< Each four samples share 5, 6 or 7 bytes, and each line begins anew.
  };

  std::size_t offset = 0;
  std::size_t size = 0;
  Samples samples{};
  Form form = Form::plain;
  std::size_t words_each = 1;  ///< If split.
  std::size_t line_bytes = 0;  ///< If packed, as is `format`.
  PixelFormat format{};

  /// Unless it is plain: from the part's bytes to its samples, and back.
  void widen(const std::byte* bytes, std::vector<std::byte>& words) const;
  void narrow(const std::byte* words, std::byte* bytes) const;
};

/// In order, and covering the frame.
[[nodiscard]] std::vector<Part> parts_of(const StreamInfo& stream);

}  // namespace ringside::recording::camera
