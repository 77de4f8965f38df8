#pragma once

#include <cstdint>
#include <optional>

#include "ringside/types.hpp"

namespace ringside::os {

/// Tells PID namespaces apart: a pid means something only inside its own. 0 if unknown.
[[nodiscard]] std::uint64_t pid_namespace() noexcept;
/// The CPU time that all threads of a process have used.
[[nodiscard]] std::optional<Duration> cpu_time_of(std::int32_t pid) noexcept;
/// Memory and swap that can be taken without a process being killed for it.
[[nodiscard]] std::optional<std::uint64_t> available_memory();

}  // namespace ringside::os
