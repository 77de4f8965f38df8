#include "tests/core/ring_death/traced_child.hpp"

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <csignal>
#include <stdexcept>

namespace ringside::test {

TracedChild::TracedChild(const std::function<void()>& body)
    : Child([&body] {
        if (::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0 || ::raise(SIGSTOP) != 0) return 1;
        body();
        return 0;
      }) {
  if (!WIFSTOPPED(next_status(0))) throw std::runtime_error("the child cannot be traced");
}

bool TracedChild::run_through_system_calls(int calls) {
  // It stops on the way into each call and on the way out.
  for (int stop = 0; stop < 2 * calls; ++stop) {
    ::ptrace(PTRACE_SYSCALL, pid(), nullptr, nullptr);
    if (!WIFSTOPPED(next_status(0))) return false;
  }
  return true;
}

}  // namespace ringside::test
