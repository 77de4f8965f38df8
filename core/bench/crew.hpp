#pragma once

#include <functional>
#include <span>

#include "core/bench/meter.hpp"

// Runs `work(0)` to `work(count - 1)` side by side, and throws what the first to fail threw.
namespace ringside::bench {

using Work = std::function<void(std::size_t index)>;

/// `on_failure` must make the other threads return.
void run_in_threads(std::size_t count, const Work& work, const std::function<void()>& on_failure);

/// Forks; a failure kills the others. With `audited`, one meter to each process, it counts their
/// system calls by tracing them.
void run_in_processes(std::size_t count, const Work& work, std::span<Meter> audited = {});

}  // namespace ringside::bench
