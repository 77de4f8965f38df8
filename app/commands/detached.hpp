#pragma once

#include <sys/types.h>

#include <functional>

#include "core/os/file_descriptor.hpp"

namespace ringside::cli {

/// A copy of this process that outlives it, in a session of its own. It keeps standard error until
/// it is ready, and nothing else of its caller's. Start it before any thread.
class Detached {
 public:
  /// Calls `ready` once it is, and returns the exit status.
  using Work = std::function<int(const std::function<void()>& ready)>;

  explicit Detached(const Work& work);

  /// Throws what the work threw, if it never became ready.
  void await_ready();
  /// Sends SIGTERM and waits for the end.
  void stop() const noexcept;
  [[nodiscard]] pid_t pid() const noexcept { return pid_; }

 private:
  pid_t pid_ = -1;
  os::FileDescriptor news_;
};

}  // namespace ringside::cli
