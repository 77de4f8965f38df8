#pragma once

#include <cstddef>
#include <span>

namespace ringside::bench {

/// Zeroed memory that forked children share.
class SharedBytes {
 public:
  explicit SharedBytes(std::size_t size);
  SharedBytes(const SharedBytes&) = delete;
  SharedBytes& operator=(const SharedBytes&) = delete;
  ~SharedBytes();

  [[nodiscard]] std::byte* data() const noexcept { return data_; }
  /// A child inherits the pages but not their page table.
  void fault_in() const noexcept;

 private:
  std::size_t size_;
  std::byte* data_ = nullptr;
};

/// The same, as elements for which zero bytes are a valid start.
template <class T>
class SharedArray : public SharedBytes {
 public:
  explicit SharedArray(std::size_t count) : SharedBytes(count * sizeof(T)), count_(count) {}

  [[nodiscard]] std::span<T> all() const noexcept { return {reinterpret_cast<T*>(data()), count_}; }
  T& operator[](std::size_t index) const noexcept { return all()[index]; }

 private:
  std::size_t count_;
};

}  // namespace ringside::bench
