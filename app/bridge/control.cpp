#include <nlohmann/json.hpp>
#include <sstream>

#include "app/bridge/actions.hpp"
#include "core/bridge/remote_control.hpp"
#include "core/os/errors.hpp"
#include "core/os/scheduling.hpp"

namespace ringside::cli {
namespace {

class ControlAction final : public Command {
 public:
  explicit ControlAction(std::string command) : command_(std::move(command)) {}

  void declare(Flags& flags) override {
    remote_.declare(flags);
    for (const bridge::RemoteFlag& flag : bridge::remote_flags()) {
      if (flag.command != command_) continue;
      flags.values(std::string("--") + flag.name, flag.shape, flag.help,
                   [this, name = flag.name](const std::string& value) {
                     given_.push_back({{"name", name}, {"value", value}});
                   });
    }
    flags.duration("--answer-timeout", "Wait this long for the server's answer (40s)", timeout_);
    flags.example("bridge " + command_ + " --from hall:7465 --key desk.key --server-key hall.pub");
  }

  Exit run(Invocation& invocation) override {
    const bridge::Remote remote = remote_.resolve(invocation, timeout_);
    const nlohmann::json request{{"command", command_}, {"flags", given_}};
    if (request.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace).size() >
        bridge::wire::largest_request - 1024) {
      throw bad_input("the flags are too long to send: keep them under 60 kB");
    }
    zmq::context_t sockets;
    const auto reply =
        bridge::ask(sockets, remote, "control", request, os::deadline_after(timeout_, Clock::now()),
                    invocation.stop_token());
    if (!reply) {
      throw failure("the link to {} broke, so `{}` may or may not have run: look at its status",
                    remote.address.text(), command_);
    }
    const nlohmann::json body = reply->body();
    if (reply->verb() == "refused") {
      throw remote_error(body, bridge::wire::text_at(body, "code") == "bad_input");
    }
    const std::uint64_t status = bridge::wire::count_at(body, "status");
    const nlohmann::json result = body.value("result", nlohmann::json::object());
    if (result.contains("error")) throw remote_error(result, status == 2);
    if (status != 0) {
      throw failure("`{}` failed on {} without a word: run it there", command_,
                    remote.address.text());
    }
    std::istringstream log(bridge::wire::text_at(body, "log"));
    for (std::string line; std::getline(log, line);) invocation.note(line);
    invocation.result().update(result);
    invocation.say(fmt::format(
        "{}: {} is done{}", remote.address.text(), command_,
        result.contains("folder") ? ", for " + bridge::wire::text_at(result, "folder") : ""));
    return Exit::success;
  }

 private:
  static Error remote_error(const nlohmann::json& body, bool bad) {
    return Error(bridge::wire::text_at(body, "error"),
                 bad ? Error::Kind::bad_input : Error::Kind::failed);
  }

  std::string command_;
  RemoteFlags remote_;
  nlohmann::json given_ = nlohmann::json::array();
  Duration timeout_ = std::chrono::seconds(40);
};

bool register_control(const std::string& command) noexcept {
  return register_command("bridge " + command,
                          [command] { return std::make_unique<ControlAction>(command); });
}

const bool controls_registered = register_control("arm") && register_control("disarm") &&
                                 register_control("trigger") && register_control("stop");

}  // namespace
}  // namespace ringside::cli
