#pragma once

#include <sys/types.h>

#include <functional>

namespace ringside::test {

/// A forked process that runs `body` and exits with what it returns, or with 99 if it throws.
/// It is killed when this object, or the test's process, goes.
class Child {
 public:
  explicit Child(const std::function<int()>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { kill(); }

  [[nodiscard]] pid_t pid() const { return pid_; }
  /// Its exit status, or minus the signal that ended it.
  int wait();
  [[nodiscard]] bool has_ended();
  /// SIGKILL, then `wait`.
  int kill();
  /// Returns once it has stopped.
  void pause();
  void resume() const;

  /// For a body that only has to stay alive.
  [[noreturn]] static void idle();

 protected:
  /// The raw status of the next change of state that `options` selects, or -1 if there is none.
  int next_status(int options);

 private:
  pid_t pid_;
  bool ended_ = false;
  int outcome_ = 0;
};

}  // namespace ringside::test
