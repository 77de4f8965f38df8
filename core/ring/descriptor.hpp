#pragma once

#include "core/ring/snapshot.hpp"
#include "core/ring/stamped.hpp"
#include "ringside/consumer.hpp"

namespace ringside::ring {

/// Turns descriptors, which may be torn or garbage, into views that lie inside the arena.
class DescriptorDecoder {
 public:
  enum class Outcome : std::uint8_t { plain, has_drops, out_of_bounds };

  DescriptorDecoder(const std::byte* arena, const RunInfo& run) noexcept
      : arena_(arena), arena_size_(run.arena_size), max_size_(run.max_size) {}

  /// Nothing in `block` can be trusted until the block is known to be still held.
  Outcome decode(const layout::Descriptor& slot, std::uint64_t sequence,
                 BlockView& block) const noexcept {
    const std::uint64_t offset = peek(slot.offset);
    const std::uint64_t flagged_size = peek(slot.size);
    const std::uint64_t size = flagged_size & ~layout::Descriptor::has_drops;
    if (offset >= arena_size_ || offset % 64 != 0 || size > max_size_) [[unlikely]] {
      return Outcome::out_of_bounds;
    }
    block.bytes = {arena_ + offset, size};
    block.sequence = sequence;
    block.published = to_time(peek(slot.published_ns));
    for (std::size_t tag = 0; tag < block.tags.size(); ++tag) {
      block.tags[tag] = peek(slot.tags[tag]);
    }
    return size == flagged_size ? Outcome::plain : Outcome::has_drops;
  }

 private:
  const std::byte* arena_;
  std::uint64_t arena_size_;
  std::uint64_t max_size_;
};

}  // namespace ringside::ring
