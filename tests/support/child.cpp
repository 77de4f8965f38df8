#include "tests/support/child.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <stdexcept>

namespace ringside::test {

Child::Child(const std::function<int()>& body) : pid_(::fork()) {
  if (pid_ < 0) throw std::runtime_error("cannot fork");
  if (pid_ != 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    ::_exit(body());
  } catch (const std::exception& error) {
    std::cerr << "child: " << error.what() << '\n';
  }
  ::_exit(99);
}

int Child::next_status(int options) {
  int status = 0;
  if (ended_ || ::waitpid(pid_, &status, options) != pid_) return -1;
  ended_ = WIFEXITED(status) || WIFSIGNALED(status);
  outcome_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  return status;
}

int Child::wait() {
  while (!ended_) next_status(0);
  return outcome_;
}

bool Child::has_ended() {
  next_status(WNOHANG);
  return ended_;
}

int Child::kill() {
  if (!ended_) ::kill(pid_, SIGKILL);
  return wait();
}

void Child::pause() {
  if (!ended_) ::kill(pid_, SIGSTOP);
  next_status(WUNTRACED);
}

void Child::resume() const {
  if (!ended_) ::kill(pid_, SIGCONT);
}

void Child::idle() {
  for (;;) ::pause();
}

}  // namespace ringside::test
