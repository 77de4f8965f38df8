#pragma once

#include "tests/support/child.hpp"

namespace ringside::test {

/// A child that the test runs a system call at a time, so that it can be killed after any of them.
class TracedChild : public Child {
 public:
  /// Returns with the child stopped before `body`.
  explicit TracedChild(const std::function<void()>& body);

  /// Lets it make that many system calls. False if it ended first.
  bool run_through_system_calls(int calls);
};

}  // namespace ringside::test
