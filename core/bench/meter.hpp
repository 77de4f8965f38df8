#pragma once

#include <atomic>

#include "ringside/types.hpp"

namespace ringside::bench {

/// What one thread used between `start` and `stop`. It lives in shared memory.
struct alignas(128) Meter {
  /// While set, whoever traces the thread counts its system calls.
  std::atomic<bool> running;
  std::uint64_t system_call_stops;  ///< Two to a call.
  std::uint64_t allocations;
  std::uint64_t page_faults;
  Duration cpu;
  Clock::time_point started;
  Clock::time_point stopped;

  void start() noexcept;
  void stop() noexcept;
};

/// Counts an allocation by this thread. The program's `operator new` calls it.
void count_allocation() noexcept;

}  // namespace ringside::bench
