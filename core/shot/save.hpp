#pragma once

#include "core/ring/observe/observer.hpp"
#include "core/shot/archive_options.hpp"

namespace ringside::shot {

/// Records the frames that a ring still holds from the `last` before its last commit, or all of
/// them. It takes no place in the ring, and the producer may be dead. Of `options` it heeds the
/// shot, the reserve, the writer's and `on_event`. Throws if there are no frames.
[[nodiscard]] ArchiveResult save_history(const ring::Observer& ring, std::optional<Duration> last,
                                         recording::Folder folder, const ArchiveOptions& options,
                                         std::optional<ring::Trigger> zero = {});
/// The same for all cameras at once, as one new shot in `shots` with one time zero. A camera that
/// fails has the reason in its verdict.
[[nodiscard]] std::vector<ArchiveResult> save_together(const std::vector<std::string>& cameras,
                                                       std::optional<Duration> last,
                                                       const std::filesystem::path& shots,
                                                       ArchiveOptions options);

}  // namespace ringside::shot
