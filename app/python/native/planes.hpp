#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/python/native/interpreter.hpp"
#include "core/ring/snapshot.hpp"
#include "ringside/frame.hpp"

// Frames as NumPy sees them.
namespace ringside::python {

/// One row of `STAMP` in _stream.py.
struct Stamp {
  std::uint64_t id;
  std::uint64_t sequence;
  std::int64_t host_time_ns;
  std::int64_t utc_ns;
  std::int64_t camera_time_ns;  ///< -1 if the source has no clock.
};

[[nodiscard]] Stamp stamp_of(const FrameStamp& stamp, std::uint64_t sequence,
                             const ring::ClockAnchor& anchor) noexcept;
[[nodiscard]] py::bytes bytes_of(std::span<const Stamp> stamps);

/// The layout that holds such an array as it is. An empty `format` picks the plain one.
[[nodiscard]] ImageLayout layout_of(const std::vector<std::uint32_t>& shape,
                                    const std::string& dtype, const std::string& format);

using PlaneChoice = std::optional<std::variant<std::size_t, std::string>>;

/// The images that Python gets from each frame: the frame itself, every plane of a cut, or one.
class Planes {
 public:
  Planes(StreamInfo stream, const PlaneChoice& choice);

  [[nodiscard]] std::size_t count() const noexcept { return chosen_.size(); }
  [[nodiscard]] const ImageLayout& image(std::size_t index) const { return chosen_[index].image; }
  [[nodiscard]] const std::string& name(std::size_t index) const { return chosen_[index].name; }
  [[nodiscard]] bool from_cuts() const noexcept { return !stream_.planes.empty(); }
  /// Nothing if the frame is not what the stream promised.
  [[nodiscard]] std::optional<FrameView> find(const FrameView& frame, std::size_t index) const;
  /// The arguments of `_stream.describe`.
  [[nodiscard]] py::dict describe() const;

 private:
  StreamInfo stream_;
  std::vector<PlaneInfo> chosen_;
  std::size_t first_ = 0;
};

}  // namespace ringside::python
