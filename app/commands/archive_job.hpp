#pragma once

#include <functional>
#include <optional>

#include "app/cli/common_flags.hpp"
#include "app/commands/hooks.hpp"
#include "app/commands/recording_flags.hpp"

namespace ringside::cli {

/// An archiver's flags, and its work from attaching to the exit status.
struct ArchiveJob {
  ConsumerFlags consumer{.options = {.name = "archive"}};
  RecordingFlags recording;
  std::optional<Duration> pre;
  HookFlags hooks;

  /// All but the consumer's flags and --rearm.
  void declare(Flags& flags);
  /// Settles what the flags imply, and throws if they contradict each other.
  void check();
  /// Records into `first`, and any later recordings into the folders that `next` claims.
  [[nodiscard]] Exit run(Invocation& invocation, std::optional<recording::Folder> first,
                         const std::function<std::optional<recording::Folder>()>& next) const;
};

}  // namespace ringside::cli
