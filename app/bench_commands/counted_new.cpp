// Lets the benchmark count allocations, which is why it is a program of its own. The standard
// library's other forms of `new` and `delete` call these or use the same heap.

#include <cstdlib>
#include <new>

#include "core/bench/meter.hpp"

// NOLINTBEGIN(cppcoreguidelines-no-malloc): this is the allocator.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ringside::bench::count_allocation();
  if (void* memory = std::malloc(size == 0 ? 1 : size)) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}
// NOLINTEND(cppcoreguidelines-no-malloc)
