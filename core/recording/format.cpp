#include "core/recording/format.hpp"

#include <fmt/core.h>

#include <charconv>
#include <span>

#include "ringside/frame.hpp"

namespace ringside::recording::format {
namespace {

constexpr std::string_view segment_prefix = "pixels-";

std::uint32_t crc_of(const Record& record) noexcept {
  return checksum(std::as_bytes(std::span(&record, 1)).first(offsetof(Record, crc)));
}

}  // namespace

std::string segment_name(std::uint32_t segment) {
  return fmt::format("{}{:06}.bin", segment_prefix, segment);
}

std::optional<std::uint32_t> segment_named(std::string_view name) {
  if (!name.starts_with(segment_prefix)) return std::nullopt;
  std::uint32_t segment = 0;
  std::from_chars(name.data() + segment_prefix.size(), name.data() + name.size(), segment);
  if (name != segment_name(segment)) return std::nullopt;
  return segment;
}

void Record::seal() noexcept { crc = crc_of(*this); }

bool Record::is_sealed() const noexcept { return crc == crc_of(*this); }

}  // namespace ringside::recording::format
