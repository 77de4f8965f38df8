#include "app/cli/stop_signals.hpp"

#include <semaphore.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>

namespace ringside::cli {
namespace {

// A handler, not a blocked mask: a mask would pass to every program that a command starts, and
// would miss threads that libraries started earlier.
sem_t stop_signalled;

void on_stop_signal(int /*signal*/) {
  const int interrupted_errno = errno;
  ::sem_post(&stop_signalled);
  errno = interrupted_errno;
}

}  // namespace

void outlive_terminal() noexcept {
  static_cast<void>(std::signal(SIGHUP, SIG_IGN));
  // Under `stty tostop`, a line logged from the background would pause the whole process.
  static_cast<void>(std::signal(SIGTTOU, SIG_IGN));
}

std::stop_token stop_on_signals(OnHangup on_hangup) {
  ::sem_init(&stop_signalled, 0, 0);
  struct sigaction action{};
  action.sa_handler = on_stop_signal;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  // One that was ignored already, as under nohup, stays so.
  const bool hears_hangup = std::signal(SIGHUP, SIG_IGN) != SIG_IGN;
  outlive_terminal();
  if (hears_hangup && on_hangup == OnHangup::stop) ::sigaction(SIGHUP, &action, nullptr);

  std::stop_source source;
  std::thread([source]() mutable {
    while (::sem_wait(&stop_signalled) != 0) {
    }
    source.request_stop();
    // One keypress can arrive twice, through a wrapper and through the terminal.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    static_cast<void>(std::signal(SIGINT, SIG_DFL));
  }).detach();
  return source.get_token();
}

}  // namespace ringside::cli
