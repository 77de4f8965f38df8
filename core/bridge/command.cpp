// The asking side of remote control; remote_control.cpp is the server's.

#include <nlohmann/json.hpp>
#include <sstream>

#include "core/base/errors.hpp"
#include "core/bridge/link.hpp"
#include "core/os/scheduling.hpp"
#include "core/status/status_record.hpp"
#include "ringside/bridge.hpp"

namespace ringside {
namespace {

nlohmann::json control_request(const BridgeCommand& command) {
  nlohmann::json request{{"command", command.command}, {"flags", nlohmann::json::array()}};
  for (const BridgeFlag& flag : command.flags) {
    request["flags"].push_back({{"name", flag.name}, {"value", flag.value}});
  }
  if (status::record_text(request).size() > bridge::wire::largest_request - 1024) {
    throw bad_input("the flags are too long to send: keep them under 60 kB");
  }
  return request;
}

Error remote_error(const nlohmann::json& body, bool bad) {
  return Error(bridge::wire::text_at(body, "error"),
               bad ? Error::Kind::bad_input : Error::Kind::failed);
}

}  // namespace

BridgeAnswer run_bridge_command(const BridgeCommand& command) {
  const auto remote =
      bridge::Remote::resolve(command.from, command.answer_timeout, command.stop, command.on_note);
  const std::string address = remote.address.text();
  zmq::context_t sockets = bridge::wire::new_context();
  const auto reply =
      bridge::ask(sockets, remote, "control", control_request(command),
                  os::deadline_after(command.answer_timeout, Clock::now()), command.stop);
  if (!reply) {
    throw failure("the link to {} broke, so `{}` may or may not have run: look at its status",
                  address, command.command);
  }
  const nlohmann::json body = reply->body();
  if (reply->verb() == "refused") {
    throw remote_error(body, bridge::wire::text_at(body, "code") == "bad_input");
  }
  const std::uint64_t status = bridge::wire::count_at(body, "status");
  const nlohmann::json result = body.value("result", nlohmann::json::object());
  if (result.contains("error")) throw remote_error(result, status == 2);
  if (status != 0) {
    throw failure("`{}` failed on {} without a word: run it there", command.command, address);
  }
  std::istringstream log(bridge::wire::text_at(body, "log"));
  for (std::string line; std::getline(log, line);) relay::tell(command.on_note, line);
  return {.address = address, .json = result.dump()};
}

}  // namespace ringside
