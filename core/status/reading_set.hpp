#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ringside/readings.hpp"

namespace ringside::status {

inline constexpr std::size_t most_readings = 2048;
inline constexpr std::size_t most_limits = 64;
inline constexpr std::size_t longest_unit = 32;
/// The kind of the alarm that a limit raises when it trips.
inline constexpr std::string_view limit_alarm = "limit";

struct Limit {
  std::string reading{};
  bool above = true;
  double value = 0;
  std::uint32_t frames = 1;  ///< In a row.
  bool latch = false;
  std::string unit{};
  /// The earlier bound at which it tripped, while that latch stands.
  std::optional<double> latched_at{};

  [[nodiscard]] bool is_exceeded_by(double seen) const noexcept {
    return above ? seen > value : seen < value;
  }
  /// "divertor.max above 1200 K".
  [[nodiscard]] std::string describe() const;
  /// With the bound at which it tripped.
  [[nodiscard]] Limit as_tripped() const;
  bool operator==(const Limit&) const = default;
};

/// What one measurer's rows hold. Bit `n` of a row's marks says that limit `n` has tripped.
struct ReadingSet {
  std::string measurer{};  ///< A consumer's or a group's name, or "source".
  std::vector<ReadingInfo> readings{};
  std::vector<Limit> limits{};
  std::string regions_file{};
  std::string regions{};                          ///< That file's text.
  std::map<std::string, std::uint32_t> inputs{};  ///< The CRC-32 of what each file in it gave.

  /// The form that rings, bridges and recordings store.
  [[nodiscard]] std::string to_json() const;
  /// Nothing if the text is no such form.
  [[nodiscard]] static std::optional<ReadingSet> from(std::string_view json);
  [[nodiscard]] std::optional<std::size_t> column_of(std::string_view reading) const noexcept;
};

/// Throws unless it may name a reading.
void check_reading_name(std::string_view name);
/// "812.4 K", or "missing".
[[nodiscard]] std::string format_reading(double value, std::string_view unit);

}  // namespace ringside::status
