#include "core/os/process.hpp"

#include <sys/stat.h>

#include <ctime>
#include <fstream>
#include <string>

namespace ringside::os {

std::uint64_t pid_namespace() noexcept {
  struct stat link{};
  return ::stat("/proc/self/ns/pid", &link) == 0 ? link.st_ino : 0;
}

std::optional<Duration> cpu_time_of(std::int32_t pid) noexcept {
  clockid_t clock{};
  timespec used{};
  if (pid <= 0 || ::clock_getcpuclockid(pid, &clock) != 0 || ::clock_gettime(clock, &used) != 0) {
    return {};
  }
  return std::chrono::seconds(used.tv_sec) + Duration(used.tv_nsec);
}

std::optional<std::uint64_t> available_memory() {
  std::ifstream meminfo("/proc/meminfo");
  std::optional<std::uint64_t> bytes;
  std::string key;
  std::string unit;
  for (std::uint64_t kib = 0; meminfo >> key >> kib && std::getline(meminfo, unit);) {
    if (key == "MemAvailable:" || key == "SwapFree:") bytes = bytes.value_or(0) + (kib * 1024);
  }
  return bytes;
}

}  // namespace ringside::os
