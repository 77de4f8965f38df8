#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "app/commands/archive_job.hpp"
#include "core/base/errors.hpp"
#include "core/os/standard_streams.hpp"
#include "core/ring/name.hpp"
#include "core/shot/arming.hpp"
#include "core/shot/shot_book.hpp"

namespace ringside::cli {
namespace {

class ArchiveCommand : public Command {
 public:
  void declare(Flags& flags) override {
    job_.declare(flags);
    flags.toggle("--rearm", job_.recording.options.rearm);
    flags.parsed("--together", together_, ring::parse_names);
    job_.consumer.declare(flags);
    flags.value("--armed-with", [this](const std::string& ring) { armed_.rings.push_back(ring); });
    flags.value("--armed-in", [this](const std::string& path) { armed_.made.emplace_back(path); });
  }

  Exit run(Invocation& invocation) override {
    if (!armed_.rings.empty()) answer_to_arm(invocation);
    job_.check();
    settle_folders();
    // Before the folder is made, so that a signal cannot leave it behind.
    static_cast<void>(invocation.stop_token());
    return job_.run(invocation, claim(), [this] {
      if (last_shot_) ++*last_shot_;
      return claim();
    });
  }

 private:
  void answer_to_arm(Invocation& invocation) {
    shot::ArchiveOptions& options = job_.recording.options;
    options.triggered = options.replaceable = true;
    if (armed_.rings.size() > 1) options.shot.rings = armed_.rings;
    options.on_ready = [&invocation] {
      // Neither stream can block: `arm` gave it an empty pipe and a file.
      invocation.flush();
      invocation.print_json_line(shot::Handover::ready());
      invocation.flush();
      if (invocation.output_failed()) ::kill(::getpid(), SIGTERM);  // Whoever asked has given up.
      os::silence(STDOUT_FILENO);
      os::silence(STDERR_FILENO);
    };
  }

  void settle_folders() {
    shot::ArchiveOptions& options = job_.recording.options;
    const std::filesystem::path out =
        std::filesystem::absolute(job_.recording.out).lexically_normal();
    if (!together_.empty()) {
      if (armed_.rings.empty() && !options.rearm) {
        throw bad_input("--together takes its numbers from the triggers: add --rearm");
      }
      if (std::ranges::count(together_, job_.consumer.ring) == 0)
        together_.push_back(job_.consumer.ring);
      options.together = true;
      options.shot.rings = together_;
    }
    if (!armed_.rings.empty()) {
      options.shots_folder = (options.shot.rings.empty() ? out : out.parent_path()).parent_path();
    } else if (options.rearm || job_.consumer.follow) {
      options.shots_folder = out;
    }
  }

  std::optional<recording::Folder> claim() {
    const RecordingFlags& flags = job_.recording;
    if (!armed_.rings.empty()) return armed_.folder(flags.out, flags.options.shot.number);
    if (flags.options.together) {
      shot::check_bookable(flags.options.shots_folder);
      return std::nullopt;
    }
    if (!job_.recording.options.rearm && !job_.consumer.follow)
      return recording::Folder::claim(flags.out);
    if (!flags.options.triggered) return recording::Folder::claim_numbered(flags.out, "run");
    if (!last_shot_) last_shot_ = flags.options.shot.number;
    return recording::Folder::claim_numbered(flags.out, "shot", last_shot_);
  }

  ArchiveJob job_;
  std::vector<std::string> together_;
  shot::Handover armed_;
  std::optional<std::uint64_t> last_shot_;  ///< Only if --shot began the count.
};

const bool archive_registered = register_command<ArchiveCommand>("archive");

}  // namespace
}  // namespace ringside::cli
