#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/common_flags.hpp"
#include "app/commands/hooks.hpp"
#include "core/consumers/archive_options.hpp"

// What the commands of the shot cycle share.
namespace ringside::cli {

/// --ring A[,B...]
void declare_rings(Flags& flags, std::vector<std::string>& rings);
/// Goes on after an error and throws it last: one failed camera must not cost the others a shot.
void for_every_ring(Invocation& invocation, const std::vector<std::string>& rings,
                    const std::function<void(const std::string& ring)>& action);
/// --meta, --note, --t0-offset
void declare_annotation(Flags& flags, recording::Annotation& annotation);

/// The flags of every command that writes a recording.
struct RecordingFlags {
  std::filesystem::path out;
  consumers::ArchiveOptions options;
  recording::Annotation annotation;

  /// --out, --shot, --compress, --reserve, and those of `declare_annotation`.
  void declare(Flags& flags, const std::string& out_help);
  /// `options`, with the annotation in it and its events shown to the user.
  [[nodiscard]] consumers::ArchiveOptions options_for(Invocation& invocation) const;
};

/// Puts recordings' results into a command's output, and gives its exit status.
class ArchiveTally {
 public:
  explicit ArchiveTally(Invocation& invocation);

  /// Returns the result as JSON.
  nlohmann::json add(const consumers::ArchiveResult& result);
  /// Throws the sentence of a write that failed.
  [[nodiscard]] Exit conclude(End end);

 private:
  Invocation& invocation_;
  consumers::ArchiveResult total_;
  std::uint64_t recordings_ = 0;
  bool complete_ = true;
};

/// An archiver's flags, and its work from attaching to the exit status.
struct ArchiveJob {
  ConsumerFlags consumer{.options = {.name = "archive"}};
  RecordingFlags recording;
  std::optional<Duration> pre;
  bool rearm = false;
  HookFlags hooks;

  /// All but the consumer's flags and --rearm.
  void declare(Flags& flags, const std::string& out_help);
  /// Settles what the flags imply, and throws if they contradict each other.
  void check();
  /// Records into `first`, and any later recordings into the folders that `next` claims.
  [[nodiscard]] Exit run(Invocation& invocation, recording::Folder first,
                         const std::function<recording::Folder()>& next) const;
};

}  // namespace ringside::cli
