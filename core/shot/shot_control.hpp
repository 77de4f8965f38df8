#pragma once

#include <optional>
#include <vector>

#include "core/status/archive_status.hpp"

// What a script or the console does to archivers that run on their own.
namespace ringside::shot {

/// Stops the archivers that wait for a trigger or record around one, and waits until they have
/// closed their recordings. Returns them as they were. Throws if one does not answer.
std::vector<status::ArchiverOnRing> disarm(const ring::Observer& ring);
/// The same for replaceable archivers that no trigger has been sent to; it never throws.
std::vector<status::ArchiverOnRing> disarm_forgotten(const ring::Observer& ring);

/// The archiver of the ring's latest shot, or of that one; with no shots, its latest archiver.
[[nodiscard]] std::optional<status::ArchiverOnRing> archiver_of_shot(
    const ring::Observer& ring, std::optional<std::uint64_t> shot);
/// True once it has finished with the folder that it had, or is gone.
[[nodiscard]] bool has_finished(const ring::Observer& ring, const status::ArchiverOnRing& archiver);

}  // namespace ringside::shot
