#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/cli/command.hpp"
#include "core/bridge/link.hpp"
#include "core/bridge/notices.hpp"

// The second words of `ringside bridge`, each a command of its own.
namespace ringside::cli {

[[nodiscard]] std::unique_ptr<Command> make_bridge_serve();
[[nodiscard]] std::unique_ptr<Command> make_bridge_pull();
[[nodiscard]] std::unique_ptr<Command> make_bridge_keys();
/// For arm, disarm, trigger and stop.
[[nodiscard]] std::unique_ptr<Command> make_bridge_control(std::string command);

/// --from, --find, --key, --server-key
class RemoteFlags {
 public:
  void declare(Flags& flags);
  /// Reads the keys, and looks for the ring if it was given by name.
  [[nodiscard]] bridge::Remote resolve(Invocation& invocation, Duration timeout) const;

 private:
  std::optional<std::string> from_;
  std::optional<std::string> find_;
  std::optional<std::string> key_;
  std::optional<std::string> server_key_;
};

[[nodiscard]] bridge::Notices notices_for(Invocation& invocation);
/// --link-timeout, where 0 is `forever`.
void declare_link_timeout(Flags& flags, const std::string& help, Duration& timeout);

}  // namespace ringside::cli
