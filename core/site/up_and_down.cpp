#include "core/site/up_and_down.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/os/child.hpp"
#include "core/os/files.hpp"
#include "core/os/process.hpp"
#include "core/os/scheduling.hpp"
#include "core/recording/utc.hpp"
#include "core/ring/observe/stopping.hpp"
#include "core/shot/shot_control.hpp"
#include "core/site/units.hpp"
#include "core/status/status_record.hpp"

namespace ringside::site {
namespace {

using State = Change::State;

constexpr std::uint64_t largest_log = std::uint64_t{16} << 20U;
constexpr auto look_interval = std::chrono::milliseconds(10);

std::optional<ring::Observer> live_ring(const std::string& name) {
  auto ring = ring::Observer::find(name);
  return ring && ring->end() == End::running ? ring : std::nullopt;
}

bool is_ready(const Process& process, pid_t pid) {
  const auto ring = live_ring(process.ring);
  if (!ring || process.fills_ring()) return ring.has_value();
  if (process.job == Job::serve) return os::is_listening(pid);
  if (process.job == Job::archive) {
    return std::ranges::any_of(status::archivers_on(*ring), [](const status::ArchiverOnRing& each) {
      return each.alive && each.status.together && each.status.rearms;
    });
  }
  return std::ranges::any_of(ring->snapshot().consumers, [](const ring::ConsumerSnapshot& each) {
    return each.presence == ring::Presence::alive && each.name == "sync" &&
           status::role_in(status::status_record_of(each)) == status::Role::sync;
  });
}

os::Child start(const Site& site, const Process& process, const std::filesystem::path& program) {
  const std::filesystem::path path = process.log(site);
  std::error_code error;
  std::filesystem::create_directories(site.logs, error);
  if (const auto size = std::filesystem::file_size(path, error); !error && size > largest_log) {
    std::filesystem::rename(path, path.native() + ".1", error);
  }
  const os::FileDescriptor log(
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!log) {
    throw failure("cannot write {} ({}): set logs in the site file to another folder",
                  in_quotes(path.native()), errno_text(errno));
  }
  const Duration now = std::chrono::system_clock::now().time_since_epoch();
  static_cast<void>(
      os::write_all(log.get(), fmt::format("started at {}\n", recording::format_utc(now, 3))));
  return {{.program = program,
           .arguments = process.words,
           .descriptors = {os::Launch::nowhere, log.get(), log.get()},
           .detached = true},
          "install Ringside again"};
}

std::string last_line_of(const std::filesystem::path& log) {
  std::ifstream in(log);
  std::string last;
  for (std::string line; std::getline(in, line);) last = std::move(line);
  return last;
}

/// A process on its way up.
struct Starting {
  Change change;
  std::optional<os::Child> child{};
  bool settled = false;

  void fail(std::string reason) {
    change.state = State::failed;
    change.reason = std::move(reason);
    settled = true;
  }

  void look(const Site& site, const Running& running) {
    const Process& process = change.process;
    if (!child) {
      const std::vector<pid_t> pids = running.like(process);
      if (!pids.empty()) change.pid = pids.front();
    }
    if (const auto ending = child ? child->poll() : std::nullopt) {
      return fail(fmt::format("it ended with status {}, saying: {}", ending->status,
                              last_line_of(process.log(site))));
    }
    settled = is_ready(process, change.pid.value_or(0));
  }
};

void await_ready(const Site& site, std::vector<Starting>& all, const Switching& how) {
  const Clock::time_point deadline = os::deadline_after(how.timeout, Clock::now());
  while (!std::ranges::all_of(all, &Starting::settled)) {
    std::this_thread::sleep_for(look_interval);
    const Running running;
    const bool is_late = Clock::now() >= deadline || how.stop.stop_requested();
    for (Starting& each : all) {
      if (!each.settled) each.look(site, running);
      if (each.settled) continue;
      const Process& process = each.change.process;
      const bool has_no_source = std::ranges::any_of(all, [&](const Starting& other) {
        const Process& source = other.change.process;
        return other.change.state == State::failed && source.fills_ring() &&
               source.ring == process.ring;
      });
      if (!has_no_source && is_late && (process.fills_ring() || live_ring(process.ring))) {
        each.fail(fmt::format("it is not ready after {}, and goes on trying: see {}",
                              format_duration(how.timeout),
                              installed_units(site) ? "journalctl -u " + unit_name(site, process)
                                                    : process.log(site).native()));
      } else if (has_no_source || is_late) {
        each.settled = true;  // It waits for its ring, as it should.
      }
    }
  }
}

/// Two at once would each start all that is missing.
os::FileDescriptor take_turn(const Site& site) {
  os::FileDescriptor file(::open(site.file.c_str(), O_RDONLY | O_CLOEXEC));
  ::flock(file.get(), LOCK_EX);
  return file;
}

void stop_all(std::span<Change> changes, const Switching& how) {
  const Running before;
  for (Change& change : changes) {
    for (const pid_t pid : before.like(change.process)) {
      change.pid = pid;
      if (::kill(pid, SIGTERM) == 0) {
        ::kill(pid, SIGCONT);
      } else if (errno == EPERM) {
        change.state = State::failed;
        change.reason = "it is another user's: stop it as that user";
      }
    }
  }
  const Clock::time_point deadline = os::deadline_after(how.timeout, Clock::now());
  for (Change& change : changes) {
    while (change.state != State::failed && !Running().like(change.process).empty()) {
      std::this_thread::sleep_for(look_interval);
      if (Clock::now() < deadline && !how.stop.stop_requested()) continue;
      change.state = State::failed;
      change.reason =
          fmt::format("it has not ended after {}: wait, or kill it", format_duration(how.timeout));
    }
  }
}

/// Of a site whose file names only its rings: whatever runs on them, has a unit, or left its ring.
std::vector<Process> processes_found(const Site& site) {
  const Running running;
  const std::optional<std::filesystem::path> units = installed_units(site);
  std::vector<Process> found;
  for (const Camera& camera : site.cameras) {
    for (const Job job : all_jobs) {
      const Process process{camera.name, job};
      const bool has_died =
          job == Job::grab && ring::Observer::find(camera.name) && !live_ring(camera.name);
      if (units ? std::filesystem::exists(*units / unit_name(site, process))
                : has_died || !running.like(process).empty()) {
        found.push_back(process);
      }
    }
  }
  return found;
}

std::vector<Change> stop_site(const Site& site, const std::vector<Process>& processes,
                              const Switching& how) {
  const os::FileDescriptor turn = take_turn(site);
  std::vector<Change> changes;
  changes.reserve(processes.size());
  for (const Process& process : processes) changes.push_back({process, State::stopped});
  const auto job_of = [](const Change& change) { return change.process.job; };
  std::ranges::stable_sort(changes, {}, job_of);
  const auto disarm_all = [&] {
    for (const Camera& camera : site.cameras) {
      if (const auto ring = ring::Observer::find(camera.name)) shot::disarm(*ring);
    }
  };
  if (installed_units(site)) {
    if (std::ranges::count(processes, Job::archive, &Process::job) == 0) disarm_all();
    switch_units(site, processes, "stop");
  }
  for (const Job job : all_jobs) {
    stop_all(std::ranges::equal_range(changes, job, {}, job_of), how);
    if (job == Job::archive) disarm_all();
  }
  for (const Change& change : changes) {
    const Process& process = change.process;
    if (process.fills_ring() && change.state != State::failed &&
        ring::Observer::find(process.ring)) {
      static_cast<void>(ring::stop_run(process.ring, how.timeout));
    }
  }
  return changes;
}

}  // namespace

std::string_view to_string(Change::State state) noexcept {
  static constexpr std::array<std::string_view, 4> words{"started", "running", "stopped", "failed"};
  return words[static_cast<std::size_t>(state)];
}

std::vector<Change> bring_up(const Site& site, const Switching& how) {
  const os::FileDescriptor turn = take_turn(site);
  const bool supervised = installed_units(site).has_value();
  const Running running;
  std::vector<Starting> all;
  for (const Process& process : processes_of(site)) {
    const bool runs =
        !running.like(process).empty() || (process.fills_ring() && live_ring(process.ring));
    Starting& each = all.emplace_back(Starting{{process, runs ? State::running : State::started}});
    if (running.differs(process)) each.fail(std::string("it ") + runs_otherwise);
    if (runs || supervised) continue;
    each.change.pid = each.child.emplace(start(site, process, how.program)).pid();
  }
  if (supervised) switch_units(site, processes_of(site), "start");
  await_ready(site, all, how);
  std::vector<Change> changes;
  std::ranges::transform(all, std::back_inserter(changes), &Starting::change);
  return changes;
}

std::vector<Change> bring_down(const std::filesystem::path& file, const Switching& how,
                               const std::function<void(const std::string& sentence)>& on_warning) {
  Site site;
  try {
    site = Site::skim(file);
  } catch (const Error& fault) {
    site = Site::salvage(file);
    if (site.cameras.empty()) throw;
    on_warning(fault.what());
    on_warning(fmt::format("the file cannot be used, so `down` goes by its headings: {}",
                           fmt::join(site.camera_names(), ", ")));
    return stop_site(site, processes_found(site), how);
  }
  return stop_site(site, processes_of(site), how);
}

}  // namespace ringside::site
