#include <nlohmann/json.hpp>

#include "app/cli/common_flags.hpp"
#include "core/base/errors.hpp"
#include "core/base/first_error.hpp"
#include "core/base/text.hpp"
#include "core/recording/reader.hpp"
#include "core/shot/shot_control.hpp"

namespace ringside::cli {
namespace {

class DisarmCommand : public Command {
 public:
  void declare(Flags& flags) override {
    declare_rings(flags, rings_);
    declare_site(flags, site_);
  }

  // An abort must always work, so a ring that is gone or has nothing armed is no error.
  Exit run(Invocation& invocation) override {
    invocation.result()["rings"] = nlohmann::json::array();
    FirstError errors([&](const std::string& sentence) { invocation.warn(sentence); });
    for (const std::string& name : rings_) errors.attempt([&] { disarm(invocation, name); });
    errors.rethrow();
    return Exit::success;
  }

 private:
  static void disarm(Invocation& invocation, const std::string& name) {
    const auto ring = ring::Observer::find(name);
    const auto stopped = ring ? shot::disarm(*ring) : std::vector<status::ArchiverOnRing>{};
    invocation.result()["rings"].push_back({{"ring", name}, {"disarmed", stopped.size()}});
    if (!ring) invocation.warn(fmt::format("there is no ring {}", in_quotes(name)));
    if (stopped.empty()) invocation.say(fmt::format("{}: nothing was armed", name));
    for (const status::ArchiverOnRing& archiver : stopped) {
      const std::filesystem::path& folder = archiver.status.folder;
      invocation.say(fmt::format("{}: disarmed; {}", name,
                                 recording::is_recording(folder)
                                     ? "what it had recorded is in " + folder.string()
                                     : "nothing was recorded"));
    }
  }

  std::vector<std::string> rings_;
  std::optional<site::Site> site_;
};

const bool disarm_registered = register_command<DisarmCommand>("disarm");

}  // namespace
}  // namespace ringside::cli
