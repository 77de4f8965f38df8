#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace ringside::recording {

/// O_DIRECT wants the address, offset and length of a write to be multiples of this.
inline constexpr std::size_t disk_block = 4096;

[[nodiscard]] constexpr std::uint64_t whole_blocks(std::uint64_t bytes) noexcept {
  return (bytes + disk_block - 1) / disk_block * disk_block;
}

/// Memory that O_DIRECT can write from, in huge pages where the kernel has them.
class StagingBuffer {
 public:
  StagingBuffer() = default;
  /// Rounds up to whole blocks.
  explicit StagingBuffer(std::size_t size);

  [[nodiscard]] std::span<std::byte> bytes() const noexcept {
    return memory_ ? std::span(memory_.get(), memory_.get_deleter().size) : std::span<std::byte>{};
  }
  explicit operator bool() const noexcept { return memory_ != nullptr; }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(std::byte* memory) const noexcept;
  };
  std::unique_ptr<std::byte, Unmap> memory_;
};

}  // namespace ringside::recording
