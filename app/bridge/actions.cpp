#include "app/bridge/actions.hpp"

#include "core/bridge/discovery.hpp"
#include "core/os/errors.hpp"
#include "core/os/text.hpp"

namespace ringside::cli {

void RemoteFlags::declare(Flags& flags) {
  flags.text("--from", "HOST:PORT", "The server (127.0.0.1:7465)", from_);
  flags.text("--find", "RING", "Ask the local network who serves this ring", find_);
  flags.text("--key", "FILE", "This host's .key file", key_);
  flags.text("--server-key", "FILE", "The server's .pub file", server_key_);
}

bridge::Remote RemoteFlags::resolve(Invocation& invocation, Duration timeout) const {
  if (from_ && find_) throw bad_input("--from and --find both name the server: give one of them");
  if (key_.has_value() != server_key_.has_value()) {
    throw bad_input("--key and --server-key work only together: give both or neither");
  }
  bridge::Remote remote;
  if (key_ && server_key_) {
    remote.keys = bridge::read_key_pair(*key_);
    const std::vector<std::string> keys = bridge::read_public_keys(*server_key_);
    if (keys.size() != 1) {
      throw bad_input("{} holds several keys: give the server's own .pub file",
                      in_quotes(*server_key_));
    }
    remote.server_key = keys.front();
  }
  if (from_) remote.address = bridge::Address::resolve(*from_);
  if (remote.address.port == 0) {
    throw bad_input("no server listens on port 0: give the port that it named when it started");
  }
  if (find_) {
    remote.address = bridge::find_served_ring(*find_, timeout, invocation.stop_token());
    invocation.note(fmt::format("found ring {} at {}", in_quotes(*find_), remote.address.text()));
  }
  return remote;
}

bridge::Notices notices_for(Invocation& invocation) {
  return {.note = [&invocation](const std::string& sentence) { invocation.note(sentence); },
          .alarm = [&invocation](const std::string& sentence) { invocation.alarm(sentence); }};
}

void declare_link_timeout(Flags& flags, const std::string& help, Duration& timeout) {
  flags.value("--link-timeout", "T", help, [&timeout](const std::string& text) {
    timeout = Flags::span_of_time(text);
    if (timeout == Duration{}) timeout = forever;
    if (timeout < std::chrono::seconds(1)) {
      throw bad_input("{} is shorter than an ordinary pause: give 1s or more", in_quotes(text));
    }
  });
}

}  // namespace ringside::cli
