#pragma once

#include <deque>
#include <optional>

#include "core/ring/region.hpp"

namespace ringside::ring {

/// The producer's books of blocks above the ring's maximum. They lie in a sparse part of the ring's
/// own object, so they go with it whoever dies, and take memory only while the ring holds them.
class Spill {
 public:
  explicit Spill(const Region& region);

  [[nodiscard]] std::uint64_t capacity() const noexcept { return region_->info().spill_size; }
  /// What `oldest` must reach before such a block fits. Throws if open claims are in the way.
  [[nodiscard]] std::uint64_t oldest_to_fit(std::uint64_t size) const;
  /// Nothing if the memory is not to be had.
  [[nodiscard]] std::optional<std::span<std::byte>> allocate(std::uint64_t size);

  /// Returns the block's offset.
  std::uint64_t commit(const std::byte* block, std::uint64_t sequence) noexcept;
  void abandon(const std::byte* block) noexcept;

  /// The sequence of the oldest block here, or `never`.
  [[nodiscard]] std::uint64_t oldest() const noexcept {
    return blocks_.empty() ? layout::never : blocks_.front().sequence;
  }
  void free_before(std::uint64_t sequence) noexcept;

 private:
  struct Extent {
    std::uint64_t position = 0;  ///< Counts bytes, and wraps as the arena's does.
    std::uint64_t size = 0;
    std::uint64_t sequence = layout::never;  ///< While it is only claimed.
  };

  [[nodiscard]] std::deque<Extent>::iterator find(const std::byte* block) noexcept;
  [[nodiscard]] std::uint64_t next_position() const noexcept;
  bool change_pages(const Extent& extent, int mode) const noexcept;

  const Region* region_;
  std::shared_ptr<os::MirroredMapping> memory_;
  std::deque<Extent> blocks_;
};

}  // namespace ringside::ring
