#include "app/bridge/actions.hpp"

namespace ringside::cli {

void declare_remote(Flags& flags, BridgeRemote& remote) {
  flags.text("--from", "HOST:PORT", "The server (127.0.0.1:7465)", remote.address);
  flags.text("--find", "RING", "Ask the local network who serves this ring", remote.find);
  flags.text("--key", "FILE", "This host's .key file", remote.key);
  flags.text("--server-key", "FILE", "The server's .pub file", remote.server_key);
}

void declare_link_timeout(Flags& flags, const std::string& help, Duration& timeout) {
  flags.value("--link-timeout", "T", help, [&timeout](const std::string& text) {
    timeout = Flags::span_of_time(text);
    if (timeout == Duration{}) timeout = forever;
  });
}

}  // namespace ringside::cli
