#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/archive_job.hpp"
#include "core/base/errors.hpp"
#include "core/os/child.hpp"
#include "core/shot/arming.hpp"

namespace ringside::cli {
namespace {

class ArmCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags_ = &flags;
    declare_rings(flags, rings_);
    declare_site(flags, site_);
    flags.toggle("--together", together_);
    // The archivers parse these again. Here, a wrong one is refused before anything is disarmed.
    job_.declare(flags);
    ConsumerOptions& options = job_.consumer.options;
    flags.text("--name", options.name);
    flags.choice("--delivery", options.delivery, {Delivery::ordered, Delivery::holding});
    flags.choice("--wait", options.wait, {Wait::spin, Wait::yield, Wait::futex, Wait::adaptive});
    flags.timeout("--attach-timeout", options.attach_timeout);
    declare_placement(flags, job_.consumer.placement);
  }

  Exit run(Invocation& invocation) override {
    if (site_ && site_->its_shots().rearm) {
      throw bad_input(
          "this site rearms by itself: `ringside up` arms it, and `ringside trigger "
          "--shot N` gives the number");
    }
    job_.recording.options.triggered = true;
    job_.check();
    const shot::ArmedShot armed =
        shot::arm({.program = os::sibling_program("ringside"),
                   .rings = rings_,
                   .out = job_.recording.out,
                   .shot = job_.recording.options.shot.number,
                   .together = together_ || site_,
                   .flags = flags_->given(),
                   .on_warning = [&](const std::string& sentence) { invocation.warn(sentence); },
                   .on_log = [&](const std::string& line) { invocation.note(line); }});
    for (const auto& [ring, folder, pid] : armed.archivers) {
      invocation.result()["rings"].push_back(
          {{"ring", ring}, {"folder", folder.string()}, {"pid", pid}});
    }
    invocation.result().update({{"shot", armed.number}, {"folder", armed.folder.string()}});
    invocation.say(fmt::format("shot {} is armed: {}", armed.number, armed.folder.string()));
    return Exit::success;
  }

 private:
  const Flags* flags_ = nullptr;
  std::vector<std::string> rings_;
  std::optional<site::Site> site_;
  bool together_ = false;
  ArchiveJob job_;
};

const bool arm_registered = register_command<ArmCommand>("arm");

}  // namespace
}  // namespace ringside::cli
