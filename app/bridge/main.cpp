#include "app/bridge/actions.hpp"
#include "app/cli/dispatch.hpp"
#include "core/os/errors.hpp"

namespace ringside::cli {
namespace {

/// Each action has its own flags, so the word is needed before they are parsed.
std::string& chosen_action() {
  static std::string action;
  return action;
}

std::unique_ptr<Command> make_action(const std::string& action) {
  if (action == "serve") return make_bridge_serve();
  if (action == "pull") return make_bridge_pull();
  if (action == "keys") return make_bridge_keys();
  if (action == "arm" || action == "disarm" || action == "trigger" || action == "stop") {
    return make_bridge_control(action);
  }
  return nullptr;
}

class BridgeCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    const std::string& chosen = chosen_action();
    if (!action_ && !chosen.starts_with('-') && !chosen.empty()) throw no_action();
    flags.value("action", action_ ? chosen : "serve|pull|keys|arm|disarm|trigger|stop",
                action_ ? "" : "`ringside bridge ACTION --help` lists an action's flags",
                [](const std::string& /*action*/) {});
    if (action_) {
      action_->declare(flags);
      return;
    }
    flags.required("action", false);
    flags.example("bridge keys hall");
    flags.example("bridge serve --ring main --listen '*:7465' --key hall.key --allow desk.pub");
    flags.example("bridge pull --from hall:7465 --to main --key desk.key --server-key hall.pub");
  }

  Exit run(Invocation& invocation) override {
    if (!action_) throw no_action();
    return action_->run(invocation);
  }

 private:
  static Error no_action() {
    return bad_input(
        "`ringside bridge` needs an action as its next word: give serve, pull, keys, arm, disarm, "
        "trigger or stop");
  }

  std::unique_ptr<Command> action_ = make_action(chosen_action());
};

const bool bridge_registered = register_command<BridgeCommand>("bridge");

}  // namespace
}  // namespace ringside::cli

int main(int argc, char** argv) {
  if (argc > 2) ringside::cli::chosen_action() = argv[2];
  return static_cast<int>(ringside::cli::dispatch(argc, argv));
}
