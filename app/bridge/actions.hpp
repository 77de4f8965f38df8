#pragma once

#include <optional>
#include <string>

#include "app/cli/command.hpp"
#include "core/bridge/link.hpp"
#include "core/bridge/notices.hpp"

// What the commands of `ringside bridge` share.
namespace ringside::cli {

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
