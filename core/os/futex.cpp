#include "core/os/futex.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "core/os/timespec.hpp"

namespace ringside::os {

void Futex::sleep(std::uint32_t announced, Clock::time_point until) noexcept {
  const timespec when = to_timespec(until);
  ::syscall(SYS_futex, &word_, FUTEX_WAIT_BITSET, announced, &when, nullptr,
            FUTEX_BITSET_MATCH_ANY);
}

void Futex::wake_sleepers() noexcept {
  // Adding one clears the bit and counts the wake in one step. If the exchange fails, another
  // waker has done so, after this one's fence.
  std::uint32_t seen = word_.load(std::memory_order_relaxed);
  if ((seen & sleeper) == 0 || !word_.compare_exchange_strong(seen, seen + 1)) return;
  const int callers_errno = errno;
  ::syscall(SYS_futex, &word_, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
  errno = callers_errno;
}

}  // namespace ringside::os
