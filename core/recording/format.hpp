#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

// Versions 1 and 2 on the disk, as docs/recording-format.md specifies it. Released fields never
// move.
namespace ringside::recording::format {

static_assert(std::endian::native == std::endian::little, "records are stored as they lie");

inline constexpr const char* manifest_name = "recording.json";
inline constexpr const char* index_name = "index.bin";
inline constexpr const char* annotations_name = "annotations.jsonl";

[[nodiscard]] std::string segment_name(std::uint32_t segment);
[[nodiscard]] std::optional<std::uint32_t> segment_named(std::string_view name);

enum class Type : std::uint16_t { frame = 1, gap, trigger, setting, end, text, message };

namespace mark {
inline constexpr std::uint8_t arrived_corrupt = 1U << 0U;  ///< Of a frame.
/// Of a frame: it and all before it have camera times, and none went back.
inline constexpr std::uint8_t steady_camera_clock = 1U << 1U;
inline constexpr std::uint8_t cut_short = 1U << 0U;  ///< Of the end.
}  // namespace mark

struct FrameBody {
  std::uint64_t sequence;
  std::uint64_t id;
  std::int64_t host_ns;
  std::int64_t camera_ns;
  std::uint64_t offset;
  std::uint64_t stored_size;
  std::uint64_t raw_size;
  std::uint32_t segment;
  std::uint32_t checksum;
  std::uint32_t width;
  std::uint32_t height;
  std::uint32_t stride;
  std::uint32_t pixel_format;
  std::uint16_t planes;
  std::uint16_t plane_layout;
  std::array<std::uint8_t, 20> spare;
};

/// Of every record but a frame or a text.
struct EventBody {
  std::uint64_t sequence;
  std::uint64_t count;
  std::int64_t host_ns;
  // Only of the end.
  std::uint64_t readings_missing;
  std::uint64_t readings_bytes;
  std::uint32_t readings_crc;
  std::array<std::uint8_t, 60> spare;
};

using TextBody = std::array<char, 104>;

struct Record {
  Type type{};
  std::uint8_t code = 0;  ///< A codec, a cause, a kind of end, a length, or 1 for an alarm.
  std::uint8_t marks = 0;
  std::uint32_t flags = 0;
  std::uint64_t frames_before = 0;
  union {
    FrameBody frame;
    EventBody event;
    TextBody text{};
  };
  std::uint32_t spare = 0;
  std::uint32_t crc = 0;

  void seal() noexcept;
  [[nodiscard]] bool is_sealed() const noexcept;
};

inline constexpr std::size_t record_size = 128;
static_assert(sizeof(Record) == record_size && std::is_trivially_copyable_v<Record>);
static_assert(sizeof(FrameBody) == sizeof(TextBody) && sizeof(EventBody) == sizeof(TextBody));
static_assert(offsetof(Record, frame) == 16 && offsetof(Record, crc) == 124);

[[nodiscard]] inline Record event_record(Type type, std::uint8_t code, const EventBody& body) {
  Record record;
  record.type = type;
  record.code = code;
  record.event = body;
  return record;
}

/// A text lies in the text records just before the record that it belongs to.
template <class Records>
void append_text(Records& records, std::string_view text) {
  while (!text.empty()) {
    Record& record = records.emplace_back();
    record.type = Type::text;
    record.code = static_cast<std::uint8_t>(text.copy(record.text.data(), record.text.size()));
    text.remove_prefix(record.code);
  }
}

}  // namespace ringside::recording::format
