#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "core/readings/limit_watch.hpp"

namespace ringside::sync {

/// Keeps each latch as a file beside the ring, so that it outlasts sync and the grabber. The file
/// holds the bound at which it tripped.
class LatchFiles {
 public:
  LatchFiles(std::string_view ring, std::string_view sync, std::span<const status::Limit> limits);

  /// That bound, for each limit that has its file.
  [[nodiscard]] std::vector<std::optional<double>> load(
      std::span<const status::Limit> limits) const;
  /// Makes the files of the latched, and removes those of `cleared`. Returns an errno value.
  [[nodiscard]] int store(const readings::LimitWatch& watch, std::uint64_t cleared) const noexcept;
  /// For limits that a reload has taken away.
  void remove_all_but(const LatchFiles& kept) const noexcept;

  /// Removes the ring's latches on that reading, or with no name all. Returns their readings.
  static std::vector<std::string> remove(std::string_view ring, std::string_view reading);

 private:
  std::vector<std::filesystem::path> files_;
};

}  // namespace ringside::sync
