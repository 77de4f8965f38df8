#pragma once

#include <sys/types.h>

#include <array>
#include <string>
#include <vector>

#include "core/site/site.hpp"

// What should be running on a site, and what is.
namespace ringside::site {

/// In the order in which they are stopped.
enum class Job : std::uint8_t { archive, grab, pull, relay, serve, sync };
inline constexpr std::array all_jobs{Job::archive, Job::grab,  Job::pull,
                                     Job::relay,   Job::serve, Job::sync};
[[nodiscard]] std::string_view to_string(Job job) noexcept;

struct Process {
  std::string ring;
  Job job = Job::grab;
  std::vector<std::string> words{};  ///< After `ringside`.

  [[nodiscard]] bool fills_ring() const noexcept { return job >= Job::grab && job <= Job::relay; }
  /// "the grabber of "east"".
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::filesystem::path log(const Site& site) const;
};

/// Consumers come first, so that they are there for a source's first frame.
[[nodiscard]] std::vector<Process> processes_of(const Site& site);

inline constexpr const char* runs_otherwise =
    "runs with other settings than the file has: use `down`, then `up`";

/// This host's Ringside processes at one moment. They are known by their command lines, so it does
/// not matter who started them, and no file can go stale.
class Running {
 public:
  Running();
  /// Those that do this job for this ring.
  [[nodiscard]] std::vector<pid_t> like(const Process& process) const;
  /// An archiver runs that would make other shots than `process` does, or nobody has its regions.
  [[nodiscard]] bool differs(const Process& process) const;

 private:
  std::vector<std::pair<pid_t, std::vector<std::string>>> commands_;
};

}  // namespace ringside::site
