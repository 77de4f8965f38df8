#pragma once

#include <string_view>

#include "core/ring/layout.hpp"
#include "core/ring/snapshot.hpp"
#include "ringside/producer.hpp"

namespace ringside::ring {

/// The header of a new run, with every part placed. Throws for options that are impossible.
[[nodiscard]] layout::Header plan_header(const ProducerOptions& options, const Content& content);

[[nodiscard]] inline std::uint64_t end_of(layout::Extent part) noexcept {
  return part.offset + part.size;
}

/// Throws unless an object of `size` bytes with this header can be mapped and used safely.
void check_header(const layout::Header& header, std::uint64_t size, std::string_view name);

/// For an object under a ring's name that Ringside did not make.
[[nodiscard]] Error foreign_object(std::string_view name);
/// For a ring whose shared memory says something impossible.
[[nodiscard]] Error damaged_ring(std::string_view name, std::string_view what);

}  // namespace ringside::ring
