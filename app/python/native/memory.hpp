#pragma once

#include <cstddef>
#include <memory>

#include "core/os/mapping.hpp"

namespace ringside::python {

/// Bytes for NumPy arrays to be built on. They stay for as long as any of those arrays does.
struct Memory {
  std::shared_ptr<std::byte> start;
  std::size_t size = 0;
  bool read_only = false;

  [[nodiscard]] static Memory of(const std::shared_ptr<os::MirroredMapping>& arena,
                                 bool read_only) noexcept {
    return {.start = {arena, arena->data()}, .size = arena->whole().size(), .read_only = read_only};
  }
};

}  // namespace ringside::python
