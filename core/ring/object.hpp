#pragma once

#include <string_view>

#include "core/os/file_descriptor.hpp"
#include "ringside/error.hpp"

// The life of a ring's name. A name only ever leads to a whole ring, and is removed only by someone
// who holds that ring's name lock and has checked that it still leads there.
namespace ringside::ring {

[[nodiscard]] Error no_such_ring(std::string_view name);

/// Empty if there is no such name. Throws if it cannot be opened or is no regular file.
[[nodiscard]] os::FileDescriptor open_object(std::string_view name);
[[nodiscard]] bool is_named(int file, std::string_view name);
/// Gives a nameless object its name. False if the name is taken.
[[nodiscard]] bool link_object(int file, std::string_view name);

enum class Reclaimed : std::uint8_t { nothing, ended_run, lost_run };

/// Removes the name if its producer is gone, waiting a moment for one that is dying. Throws if the
/// producer lives or the object is not a ring.
Reclaimed reclaim(std::string_view name);
/// Removes the name if no participant is left. The caller has already let go of its own lock.
void remove_if_last(int file, std::string_view name) noexcept;

}  // namespace ringside::ring
