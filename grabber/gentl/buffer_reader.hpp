#pragma once

#include "grabber/cameras/camera.hpp"
#include "grabber/genicam/image_features.hpp"
#include "grabber/gentl/library.hpp"

namespace ringside::grabber::gentl {

/// Asks a producer what its filled buffers hold. Every answer is optional, and some producers say
/// 0 for what they do not know: then what was expected stands.
class BufferReader {
 public:
  BufferReader(const Api& api, Handle stream, const CameraFacts& facts, NumberedFormat format)
      : api_(api), stream_(stream), facts_(facts), format_(format) {}

  /// All but the buffer's memory. Call it once for each buffer, in the order of delivery.
  [[nodiscard]] FilledBuffer read(Handle buffer);

 private:
  template <class T>
  [[nodiscard]] std::optional<T> about(Handle buffer, Query query) const noexcept {
    return Library::info<T>(api_.buffer_info, stream_, buffer, query);
  }
  [[nodiscard]] std::size_t size_or(Handle buffer, Query query, std::size_t otherwise) const;

  [[nodiscard]] std::uint64_t id_of(Handle buffer);
  [[nodiscard]] std::optional<Duration> time_of(Handle buffer) const;
  [[nodiscard]] PixelFormat format_of(Handle buffer) const;
  [[nodiscard]] ImageLayout image_of(Handle buffer) const;
  [[nodiscard]] std::string_view fault_of(Handle buffer) const;

  const Api& api_;
  Handle stream_;
  const CameraFacts& facts_;
  NumberedFormat format_;
  std::uint64_t delivered_ = 0;
  bool has_ids_ = false;
};

}  // namespace ringside::grabber::gentl
