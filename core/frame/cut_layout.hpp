#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>

#include "ringside/cut.hpp"

// A cut's bytes are the pixels of one Mono8 frame, its carrier: a record for each plane, then each
// plane's pixels from a multiple of 64, then zeros. So whatever checks, stores or sends frames
// covers every plane without knowing of them. Rings, recordings and the bridge share this layout.
namespace ringside::frame {

struct PlaneRecord {
  std::uint64_t id;
  std::int64_t camera_time_ns;
  std::int64_t host_offset_ns;  ///< From the cut's host time, so it holds on another host's clock.
  std::uint32_t flags;
  std::uint32_t checksum;
  std::array<std::uint32_t, 7> spare;
  std::uint32_t seal;  ///< The checksum of the bytes before it.
};

static_assert(sizeof(PlaneRecord) == 64 && std::has_unique_object_representations_v<PlaneRecord>);

/// The stamp and checksum in the record at the start of `bytes`; nothing if it is damaged.
[[nodiscard]] std::optional<FrameView> read_plane_record(std::span<const std::byte> bytes,
                                                         Clock::time_point cut_time) noexcept;
/// Where a plane's pixels start. For `planes.size()`, where the zeros after the last may end.
[[nodiscard]] std::uint64_t plane_offset(std::span<const PlaneInfo> planes,
                                         std::size_t index) noexcept;
/// The carrier of such a cut. Throws, with the reason, if the planes cannot form one.
[[nodiscard]] ImageLayout carrier_of(std::span<const PlaneInfo> planes);
/// One plane described as a stream of its own.
[[nodiscard]] StreamInfo plane_stream(const StreamInfo& cuts, std::size_t index);

}  // namespace ringside::frame
