#pragma once

#include <filesystem>
#include <functional>

#include "core/shot/label.hpp"

namespace ringside::shot {

/// One trigger for several rings.
struct Firing {
  /// Of cameras that share their shots.
  struct Together {
    std::filesystem::path shots;
    Duration pre{};
    Duration post{};
  };
  struct Fired {
    std::string ring;
    TriggerStamp stamp;
    std::size_t armed = 0;
  };

  std::vector<std::string> rings{};
  std::string source{};
  Label label{};
  Clock::time_point time = Clock::now();
  /// The same time, to be placed by each ring's own reading of UTC.
  std::optional<Duration> utc{};
  std::optional<Together> together{};
  std::function<void(const std::string& sentence)> on_warning{};
  std::function<void(const Fired& fired)> on_fired{};
  /// Hears the shot's number and folder, if they are settled here.
  std::function<void(std::uint64_t shot, const std::filesystem::path& folder)> on_filed{};
};

/// A ring that cannot be fired does not keep the others from it: its error is thrown last.
void fire_all(const Firing& firing);

}  // namespace ringside::shot
