#pragma once

#include "core/bridge/wire.hpp"

namespace ringside::bridge {

/// A puller's place in the source's stream. It needs no memory on the server, so the count stays
/// exact across lost links and restarted servers.
class Tally {
 public:
  Tally(const wire::Selection& selection, std::uint64_t next, const Drops& source_drops) noexcept
      : selection_(selection), first_(next), next_(next), source_drops_(source_drops) {}

  /// Moves on to `sequence`, before which the source had dropped so many, and returns the wanted
  /// frames that lay between. Throws, and stays, if the stream would go back.
  [[nodiscard]] Drops advance_to(std::uint64_t sequence, const Drops& source_drops);
  /// Passes the frame that `advance_to` came to.
  void pass() noexcept { ++next_; }

  [[nodiscard]] std::uint64_t first() const noexcept { return first_; }
  [[nodiscard]] std::uint64_t next() const noexcept { return next_; }

 private:
  wire::Selection selection_;
  std::uint64_t first_;
  std::uint64_t next_;
  Drops source_drops_;
};

}  // namespace ringside::bridge
