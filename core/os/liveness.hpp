#pragma once

#include <cstdint>
#include <string>

namespace ringside::os {

/// A lock on one byte of a file that the kernel drops when this process dies, however it dies and
/// in whatever namespace it ran. It has an open file description of its own, which is never mapped
/// and is closed on exec and in a forked child, so nothing else can keep it alive.
class ByteLock {
 public:
  /// Opens the file behind `descriptor` again. Holds nothing yet.
  explicit ByteLock(int descriptor);
  ByteLock(const ByteLock&) = delete;
  ByteLock& operator=(const ByteLock&) = delete;
  ~ByteLock();

  [[nodiscard]] bool try_lock(std::uint32_t byte) const noexcept;
  void unlock() const noexcept;
  /// True in a forked child, where the lock and what it stands for are still the parent's.
  [[nodiscard]] bool inherited() const noexcept { return descriptor_ < 0; }

 private:
  static void close_all_in_child() noexcept;

  int descriptor_ = -1;
};

/// True if any `ByteLock` holds one of these bytes of the file, or if the kernel will not say.
[[nodiscard]] bool is_locked(int descriptor, std::uint32_t first, std::uint32_t count = 1) noexcept;

/// A path that leads to the open file even if it has no name.
[[nodiscard]] std::string path_of_descriptor(int descriptor);

}  // namespace ringside::os
