#include "core/shot/save.hpp"

#include "app/cli/common_flags.hpp"
#include "app/commands/archive_output.hpp"
#include "app/commands/recording_flags.hpp"

namespace ringside::cli {
namespace {

class SaveCommand : public Command {
 public:
  void declare(Flags& flags) override {
    declare_rings(flags, rings_);
    declare_site(flags, site_);
    flags.duration("--last", last_);
    recording_.declare(flags);
  }

  Exit run(Invocation& invocation) override {
    outlive_terminal();
    if (site_ || rings_.size() > 1) return save_site(invocation, rings_);
    const ring::Observer ring = ring::Observer::open(rings_.front());
    ArchiveOutput output(invocation);
    const shot::ArchiveResult result = shot::save_history(
        ring, last_, recording::Folder::claim(recording_.out), recording_.options_for(invocation));
    output.add(result);
    return output.conclude(result.end);
  }

 private:
  Exit save_site(Invocation& invocation, const std::vector<std::string>& cameras) const {
    ArchiveOutput output(invocation);
    for (const shot::ArchiveResult& result :
         shot::save_together(cameras, last_, recording_.out, recording_.options_for(invocation))) {
      output.add(result);
    }
    return output.conclude(End::finished);
  }

  std::optional<site::Site> site_;
  std::vector<std::string> rings_;
  std::optional<Duration> last_;
  RecordingFlags recording_;
};

const bool save_registered = register_command<SaveCommand>("save");

}  // namespace
}  // namespace ringside::cli
