// Preloaded into the console by console.py. For each turn of the window's event loop that takes
// over 2 ms it prints "busy: END WALL CPU", in seconds.

#include <dlfcn.h>
#include <poll.h>

#include <cstdio>
#include <ctime>

namespace {

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) * 1e-9);
}

int timed_poll(pollfd* files, unsigned count, int timeout) {
  static double woke = seconds_on(CLOCK_MONOTONIC);
  static double woke_cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  const double now = seconds_on(CLOCK_MONOTONIC);
  if (now - woke > 2e-3) {
    std::fprintf(stderr, "busy: %f %f %f\n", now, now - woke,
                 seconds_on(CLOCK_THREAD_CPUTIME_ID) - woke_cpu);
  }
  const int ready = poll(files, count, timeout);
  woke = seconds_on(CLOCK_MONOTONIC);
  woke_cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  return ready;
}

// Qt's main thread runs GLib's default context, which a null context stands for.
[[gnu::constructor]] void install() {
  using SetPoll = void (*)(void*, decltype(&timed_poll));
  if (void* const set = dlsym(RTLD_DEFAULT, "g_main_context_set_poll_func")) {
    reinterpret_cast<SetPoll>(set)(nullptr, timed_poll);
  }
}

}  // namespace
