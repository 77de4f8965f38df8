#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace ringside::frame {

/// The `Content::type` of a ring of frames.
inline constexpr std::string_view content_type = "ringside.frame";

/// The start of every block of such a ring: part of the shared layout. It grows by putting more
/// between itself and `pixel_offset`.
struct Header {
  std::uint64_t id;
  std::int64_t camera_time_ns;
  std::int64_t host_time_ns;
  std::uint32_t width;
  std::uint32_t height;
  std::uint32_t stride;
  std::uint32_t format;
  std::uint32_t flags;
  std::uint32_t checksum;
  std::uint64_t pixel_bytes;
  std::uint32_t pixel_offset;
  std::uint32_t spare;
};

static_assert(sizeof(Header) == 64 && std::has_unique_object_representations_v<Header>);

}  // namespace ringside::frame
