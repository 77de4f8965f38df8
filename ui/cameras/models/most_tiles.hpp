#pragma once

#include <cstddef>

#include "core/base/errors.hpp"

namespace ringside::ui {

inline void check_tile_count(std::size_t count) {
  constexpr std::size_t most = 16;
  if (count > most)
    throw bad_input("the console shows up to {} cameras: open another for the rest", most);
}

}  // namespace ringside::ui
