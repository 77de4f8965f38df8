#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "core/recording/reader.hpp"
#include "core/recording/shot_folder.hpp"
#include "ringside/roi.hpp"

namespace ringside::trim {

/// Frames by their places, or by their shot times. The end is left out.
struct Span {
  std::uint64_t first = 0;
  std::uint64_t end = UINT64_MAX;
  std::optional<Duration> from{};
  std::optional<Duration> until{};

  /// "100:200", or "-5ms:20ms"; either end may be left out.
  [[nodiscard]] static Span parse(std::string_view text);
};

struct TrimOptions {
  Span span{};
  std::optional<Roi> crop{};
  recording::Compression compress = recording::Compression::none;
  std::stop_token stop{};
  std::function<void(std::uint64_t done, std::uint64_t total)> on_progress{};
};

/// Writes shorter copies of a recording, or of each camera of a shot: all of them, or none.
class Trim {
 public:
  /// Throws unless `out` is new or empty, and outside the original, and the options fit every
  /// camera.
  Trim(const std::filesystem::path& original, std::filesystem::path out, TrimOptions options);
  Trim(const Trim&) = delete;
  Trim& operator=(const Trim&) = delete;
  /// Without `keep`, removes all that it wrote.
  ~Trim();

  /// With no `camera`, the copy is `out` itself.
  [[nodiscard]] recording::ShotPart add(const recording::Reader& original,
                                        const std::string& camera);
  void keep() noexcept { kept_ = true; }

 private:
  std::filesystem::path out_;
  TrimOptions options_;
  std::vector<std::filesystem::path> copies_;
  std::vector<std::filesystem::path> made_;  ///< Folders, outermost first.
  bool kept_ = false;
};

}  // namespace ringside::trim
