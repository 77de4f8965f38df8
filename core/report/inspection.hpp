#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/recording/reader.hpp"
#include "core/recording/readings_summary.hpp"

namespace ringside::report {

/// One corrupt frame, or lost frames that lie together and have one cause.
struct Fault {
  enum class Kind : std::uint8_t { lost, corrupt };

  Kind kind = Kind::lost;
  std::uint64_t position = 0;  ///< The frame's index; for a gap, that of the frame after it.
  std::uint64_t count = 1;
  std::optional<std::uint64_t> frame_id{};  ///< Of the first.
  std::optional<Duration> shot_time{};      ///< Of the first; an estimate for a gap.
  Duration length{};                        ///< Of a gap.
  std::string_view cause{};                 ///< A word for programs.
  std::string_view meaning{};

  /// "frame id 17 (position 12, at 2.49 ms) is corrupt: ...".
  [[nodiscard]] std::string describe() const;
};

/// The intervals between neighbouring frames with nothing lost between them, in seconds.
struct Intervals {
  std::uint64_t count = 0;
  double mean = 0;
  double shortest = 0;
  double longest = 0;
  double squares = 0;  ///< Of the deviations from the mean.

  void add(double seconds) noexcept;
  [[nodiscard]] std::optional<double> rate_hz() const noexcept;
  /// Their standard deviation.
  [[nodiscard]] std::optional<double> jitter() const noexcept;
};

/// A stretch of a recording, for plots.
struct Slice {
  double shot_time = 0;  ///< Of its first frame, in seconds.
  Intervals intervals{};
  std::optional<double> brightness{};  ///< The mean of its first intact frame.
};

struct Inspection {
  recording::Verdict verdict;
  std::vector<Fault> faults;  ///< In order of position.
  std::uint64_t faults_left_out = 0;
  Intervals intervals;
  std::vector<Slice> slices;
  recording::ReadingsSummary readings;
  std::optional<Duration> first_time;
  std::optional<Duration> last_time;

  /// "6815 frames/s, jitter 1.20 µs, intervals from 140 µs to 152 µs".
  [[nodiscard]] std::string describe_timing() const;
};

struct InspectOptions {
  std::size_t slices = 0;
  std::function<void(std::uint64_t done, std::uint64_t total)> on_progress{};
};

/// Reads and checks every record and every frame, in bounded memory.
[[nodiscard]] Inspection inspect(const recording::Reader& reader,
                                 const InspectOptions& options = {});

}  // namespace ringside::report
