#include "core/bench/shared_array.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/units.hpp"
#include "core/os/mapping.hpp"
#include "core/os/process.hpp"

namespace ringside::bench {

SharedBytes::SharedBytes(std::size_t size) : size_(std::max<std::size_t>(size, 1)) {
  const auto available = os::available_memory();
  void* const memory =
      available && size_ > *available / 2
          ? MAP_FAILED
          : ::mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) {
    throw failure("this case needs {} of memory, too much of what is free: shorten the run",
                  format_size(size_));
  }
  data_ = static_cast<std::byte*>(memory);
}

SharedBytes::~SharedBytes() { ::munmap(data_, size_); }

void SharedBytes::fault_in() const noexcept {
  os::fault_in({data_, size_}, os::Protection::writable);
}

}  // namespace ringside::bench
