// Preloaded into the console by busy_probe.py. For each turn of the window's event loop that takes
// over 2 ms it prints "busy: END WALL QUEUED", in seconds. QUEUED is its wait for a free core.

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace {

double seconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) * 1e-9);
}

double seconds_queued() {
  static const int file = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
  std::array<char, 96> text{};
  if (pread(file, text.data(), text.size() - 1, 0) <= 0) return 0;
  char* second = nullptr;
  std::strtod(text.data(), &second);
  return std::strtod(second, nullptr) * 1e-9;
}

int timed_poll(pollfd* files, unsigned count, int timeout) {
  static double woke = seconds_now();
  static double queued = seconds_queued();
  if (const double now = seconds_now(); now - woke > 2e-3)
    std::fprintf(stderr, "busy: %f %f %f\n", now, now - woke, seconds_queued() - queued);
  const int ready = poll(files, count, timeout);
  woke = seconds_now();
  queued = seconds_queued();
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
