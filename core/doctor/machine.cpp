#include "core/doctor/machine.hpp"

#include <fmt/format.h>
#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <set>

#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/doctor/judge.hpp"
#include "core/doctor/kernel_files.hpp"
#include "core/ring/name.hpp"
#include "core/ring/observe/observer.hpp"

namespace ringside::doctor {
namespace {

namespace fs = std::filesystem;

/// The most that a ring takes by default.
constexpr std::uint64_t usual_ring_bytes = std::uint64_t{1} << 30U;

/// A capability lifts the matching limit.
rlim_t effective_limit(int resource, unsigned capability) {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
  std::array<__user_cap_data_struct, 2> sets{};
  if (::syscall(SYS_capget, &header, sets.data()) == 0 &&
      (sets[0].effective & (1U << capability)) != 0) {
    return RLIM_INFINITY;
  }
  rlimit limit{};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur;
}

Finding check_shared_memory() {
  const std::uint64_t free = ring::free_shared_memory();
  return judge(
      "shared memory", free >= 2 * usual_ring_bytes,
      free == UINT64_MAX ? "/dev/shm has no limit" : "/dev/shm has " + format_size(free) + " free",
      "rings will be short: `mount -o remount,size=8G /dev/shm`, or give a container "
      "--shm-size");
}

Finding check_memory_lock() {
  const rlim_t limit = effective_limit(RLIMIT_MEMLOCK, CAP_IPC_LOCK);
  return judge(
      "memory lock", limit >= usual_ring_bytes,
      limit == RLIM_INFINITY ? "any amount may be locked" : format_size(limit) + " may be locked",
      "a larger ring can be swapped out: add `USER - memlock unlimited` to "
      "/etc/security/limits.conf and log in again");
}

Finding check_real_time() {
  const rlim_t limit = std::min<rlim_t>(effective_limit(RLIMIT_RTPRIO, CAP_SYS_NICE), 99);
  return judge("real-time priority", limit > 0,
               limit > 0 ? fmt::format("allowed up to {}", limit) : "not allowed",
               "--rt-priority will be refused: add `USER - rtprio 90` to /etc/security/limits.conf "
               "and log in again");
}

Finding check_clock_source(const fs::path& root) {
  const std::string source =
      kernel_word(root / "sys/devices/system/clocksource/clocksource0/current_clocksource");
  const std::set<std::string> slow{"hpet", "acpi_pm", "jiffies", "refined-jiffies", "pit"};
  return judge("clock source", !slow.contains(source), source.empty() ? "not known" : source,
               "every time stamp will cost a system call: boot with clocksource=tsc if the "
               "processor's counter is stable");
}

Finding check_governor(const fs::path& root) {
  std::set<std::string> governors;
  std::error_code absent;
  for (const auto& cpu : fs::directory_iterator(root / "sys/devices/system/cpu", absent)) {
    governors.insert(kernel_word(cpu.path() / "cpufreq/scaling_governor"));
  }
  governors.erase("");
  return judge("CPU governor", governors.size() == governors.count("performance"),
               governors.empty() ? "none: this system does not set the frequency"
                                 : fmt::format("{}", fmt::join(governors, ", ")),
               "cores slow down between frames: `cpupower frequency-set -g performance`");
}

/// logind's own file, then its drop-ins by name, where /etc overrides /run and /usr.
std::vector<fs::path> logind_files(const fs::path& root) {
  std::map<fs::path, fs::path> drop_ins;
  for (const char* place : {"usr/lib", "usr/local/lib", "run", "etc"}) {
    std::error_code absent;
    for (const auto& file :
         fs::directory_iterator(root / place / "systemd/logind.conf.d", absent)) {
      if (file.path().extension() == ".conf") drop_ins[file.path().filename()] = file.path();
    }
  }
  std::vector<fs::path> files{root / "etc/systemd/logind.conf"};
  for (const auto& [name, file] : drop_ins) files.push_back(file);
  return files;
}

Finding check_remove_ipc(const fs::path& root) {
  std::error_code absent;
  if (!fs::exists(root / "run/systemd/system", absent)) {
    return {.name = "RemoveIPC", .text = "systemd-logind does not run here"};
  }
  const std::set<std::string> noes{"no", "n", "false", "f", "off", "0"};
  bool removes = true;
  for (const fs::path& file : logind_files(root)) {
    std::ifstream settings(file);
    for (std::string line; std::getline(settings, line);) {
      std::erase_if(line, [](unsigned char letter) { return std::isspace(letter) != 0; });
      line = lower_case(line);
      constexpr std::string_view key = "removeipc=";
      if (line.starts_with(key)) removes = !noes.contains(line.substr(key.size()));
    }
  }
  return judge(
      "RemoveIPC", !removes,
      removes ? "systemd-logind removes a user's rings when that user's last session ends" : "off",
      "whoever is attached goes on, but nobody can join: set RemoveIPC=no in "
      "/etc/systemd/logind.conf, or run the grabber as a system user");
}

Finding check_stale_rings() {
  std::vector<std::string> stale;
  for (const std::string& name : ring::list_names()) {
    try {
      const auto run = ring::Observer::find(name);
      if (run && run->end() != End::running) {
        stale.push_back(fmt::format("{} ({})", name, format_size(run->info().arena_size)));
      }
    } catch (const Error&) {
      if (::access(ring::path_of(name).c_str(), W_OK) == 0) stale.push_back(name + " (unreadable)");
    }
  }
  return judge("stale rings", stale.empty(),
               stale.empty() ? "none" : fmt::format("{}", fmt::join(stale, ", ")),
               "they keep their memory: rescue the frames with `ringside save`, then free it with "
               "`ringside stop --ring NAME`");
}

}  // namespace

std::vector<Finding> check_machine(const fs::path& root) {
  return {check_shared_memory(),    check_memory_lock(),  check_real_time(),
          check_clock_source(root), check_governor(root), check_remove_ipc(root),
          check_stale_rings()};
}

}  // namespace ringside::doctor
