#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/cli/command.hpp"
#include "core/frame/following.hpp"
#include "core/os/scheduling.hpp"
#include "core/site/site.hpp"

// Flags and habits that several commands share.
namespace ringside::cli {

inline constexpr const char* default_ring = "main";

/// --ring
void declare_ring(Flags& flags, std::string& ring);
/// --ring A[,B...]
void declare_rings(Flags& flags, std::vector<std::string>& rings);
/// --site. The flags that it stands for have been added by then.
void declare_site(Flags& flags, std::optional<site::Site>& site);
/// --cpu, --rt-priority
void declare_placement(Flags& flags, os::Placement& placement);
/// --name, --delivery, --wait
void declare_reading(Flags& flags, std::string& name, Delivery& delivery, Wait& wait);

/// What every consumer command takes. Set its own defaults before `declare`.
struct ConsumerFlags {
  std::string ring = default_ring;
  ConsumerOptions options;
  os::Placement placement;
  bool follow = false;
  std::optional<std::filesystem::path> trace_file{};

  void declare(Flags& flags);

  /// `frame::read_runs` with these flags. SIGINT and SIGTERM interrupt the consumer. Of `runs`,
  /// give only `on_missed`, which is otherwise an alarm, and `between_runs`.
  End for_each_run(Invocation& invocation, const std::function<End(FrameConsumer& frames)>& consume,
                   frame::RunsToRead runs = {}) const;
};

}  // namespace ringside::cli
