#include "core/site/processes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/os/process.hpp"

namespace ringside::site {
namespace {

using flags::value_in;

struct JobWords {
  std::string_view name;
  std::string_view command;
  std::string_view ring_flag;
  std::string_view noun;
};

const JobWords& words_of(Job job) noexcept {
  static constexpr std::array<JobWords, 6> jobs{{{"archive", "archive", "--ring", "archiver"},
                                                 {"grab", "grab", "--ring", "grabber"},
                                                 {"pull", "bridge pull", "--to", "puller"},
                                                 {"relay", "relay", "--to", "relay"},
                                                 {"serve", "bridge serve", "--ring", "server"},
                                                 {"sync", "sync", "--ring", "sync"}}};
  return jobs[static_cast<std::size_t>(job)];
}

Process process_of(const Site& site, const std::string& ring, Job job, const Settings& settings) {
  flags::CommandLine line(words_of(job).command);
  line.flag(words_of(job).ring_flag, ring);
  if (job != Job::grab) line.toggle("--follow");
  line.flag("--attach-timeout", "0");
  if (job == Job::archive) {
    line.flag("--out", site.its_shots().folder.native()).toggle("--rearm");
    line.flag("--together", fmt::format("{}", fmt::join(site.camera_names(), ",")));
  }
  settings.add_to(line);
  return {ring, job, line.words()};
}

}  // namespace

std::string_view to_string(Job job) noexcept { return words_of(job).name; }

std::string Process::describe() const {
  return fmt::format("the {} of {}", words_of(job).noun, in_quotes(ring));
}

std::filesystem::path Process::log(const Site& site) const {
  return site.logs / fmt::format("{}.{}.log", ring, to_string(job));
}

std::vector<Process> processes_of(const Site& site) {
  std::vector<Process> all;
  for (const Camera& camera : site.cameras) {
    const auto add = [&](Job job, const Settings& settings) {
      all.push_back(process_of(site, camera.name, job, settings));
    };
    if (camera.origin == Camera::Origin::grabber) add(Job::grab, camera.source);
    if (camera.origin == Camera::Origin::bridge) add(Job::pull, camera.source);
    if (camera.sync) add(Job::sync, *camera.sync);
    if (camera.serve) add(Job::serve, *camera.serve);
    if (site.shots && site.shots->rearm) add(Job::archive, site.shots->settings);
  }
  for (const Relay& relay : site.relays)
    all.push_back(process_of(site, relay.name, Job::relay, relay.settings));
  std::ranges::stable_partition(
      all, [](const Process& each) { return each.job != Job::grab && each.job != Job::pull; });
  return all;
}

Running::Running() {
  for (auto& [pid, words] : os::command_lines("ringside")) {
    if (words.size() > 1 && os::shares_memory_with(pid))
      commands_.emplace_back(pid, std::move(words));
  }
}

std::vector<pid_t> Running::like(const Process& process) const {
  const JobWords& job = words_of(process.job);
  std::vector<pid_t> pids;
  for (const auto& [pid, words] : commands_) {
    const std::string command =
        words[1] == "bridge" && words.size() > 2 ? "bridge " + words[2] : words[1];
    if (command != job.command || value_in(words, job.ring_flag).value_or("main") != process.ring)
      continue;
    // Someone's own sync or recording is not the site's.
    if (process.job == Job::sync && value_in(words, "--name").value_or("sync") != "sync") continue;
    if (process.job == Job::archive &&
        (!value_in(words, "--together") || value_in(words, "--armed-with")))
      continue;
    pids.push_back(pid);
  }
  return pids;
}

bool Running::differs(const Process& process) const {
  if (process.job == Job::sync && value_in(process.words, "--regions")) {
    return !like(process).empty() && std::ranges::none_of(commands_, [&](const auto& command) {
      const std::vector<std::string>& words = command.second;
      return words[1] == "sync" && value_in(words, "--ring").value_or("main") == process.ring &&
             value_in(words, "--regions");
    });
  }
  if (process.job != Job::archive) return false;
  const auto shots_of = [](const std::vector<std::string>& words) {
    return std::tuple(value_in(words, "--out"), flags::values_in(words, "--trigger"),
                      value_in(words, "--on-done"), value_in(words, "--on-alarm"),
                      parse_duration(value_in(words, "--pre").value_or("0s")),
                      parse_duration(value_in(words, "--post").value_or("0s")));
  };
  const std::vector<pid_t> pids = like(process);
  return std::ranges::any_of(commands_, [&](const auto& command) {
    return std::ranges::count(pids, command.first) != 0 &&
           shots_of(command.second) != shots_of(process.words);
  });
}

}  // namespace ringside::site
