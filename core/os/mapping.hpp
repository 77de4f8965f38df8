#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace boost::interprocess {
class mapped_region;
}

namespace ringside::os {

enum class Protection : std::uint8_t { read_only, writable };

[[nodiscard]] std::size_t page_size() noexcept;

/// Where pages have 4 KiB, as on x86-64.
inline constexpr std::size_t huge_page_size = std::size_t{2} << 20U;

[[nodiscard]] constexpr std::uint64_t round_up(std::uint64_t size,
                                               std::uint64_t power_of_two) noexcept {
  return (size + power_of_two - 1) & ~(power_of_two - 1);
}

/// Makes sure that touching these mapped bytes causes no page fault.
void fault_in(std::span<std::byte> bytes, Protection protection) noexcept;

/// A shared mapping of whole pages of a file, placed so that it can use the file's huge pages.
class Mapping {
 public:
  Mapping(int descriptor, std::uint64_t offset, std::size_t size, Protection protection);
  Mapping(Mapping&&) noexcept;
  Mapping& operator=(Mapping&&) noexcept;
  ~Mapping();

  [[nodiscard]] std::byte* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  void fault_in(std::size_t offset, std::size_t size) const noexcept {
    os::fault_in({data_ + offset, size}, protection_);
  }
  void fault_in() const noexcept { fault_in(0, size_); }
  /// Makes a huge page of each aligned 2 MiB that has at least one page. False if the kernel cannot
  /// (before Linux 6.1), or has no more of them.
  [[nodiscard]] bool make_pages_huge() const noexcept;
  /// Keeps the pages out of swap. False, with errno set, if that is refused.
  [[nodiscard]] bool lock() const noexcept;

 private:
  std::unique_ptr<boost::interprocess::mapped_region> region_;
  std::byte* data_ = nullptr;
  std::size_t size_;
  Protection protection_;
};

/// A mapping followed by its own first `overhang` bytes again, so that a block of up to that size
/// is contiguous wherever it starts.
class MirroredMapping {
 public:
  MirroredMapping(int descriptor, std::uint64_t offset, std::size_t size, std::size_t overhang,
                  Protection protection);

  [[nodiscard]] std::byte* data() const noexcept { return whole_.data(); }
  /// Both copies.
  [[nodiscard]] const Mapping& whole() const noexcept { return whole_; }

 private:
  Mapping whole_;
};

}  // namespace ringside::os
