#pragma once

#include <array>

#include "core/ring/region.hpp"

namespace ringside::ring {

/// The producer's view of the consumers that may hold it up.
class Holders {
 public:
  /// How often a producer that is held up asks the kernel whether the holders live.
  static constexpr Duration probe_interval = std::chrono::milliseconds(10);

  Holders(const Region& region, Duration stall_timeout) noexcept
      : region_(&region), stall_timeout_(stall_timeout) {}

  /// Blocks before this sequence may be overwritten, as of the last `refresh`.
  [[nodiscard]] std::uint64_t free_until() const noexcept { return free_until_; }
  /// Reads the cursors again. The head hint must already say `head`.
  void refresh(std::uint64_t head) noexcept;

  /// Of those whose cursor is before `needed`, marks the dead and demotes the stalled. Does nothing
  /// within `probe_interval` of the last time.
  void clear_the_way(std::uint64_t needed, Clock::time_point now) noexcept;

  /// Asks the slowest to wake the producer when its cursor reaches `cursor`.
  void request_wake(std::uint64_t cursor) const noexcept;
  void charge_slowest(std::uint64_t drops) const noexcept;

  /// The live consumers, other than `latest` ones, that have chosen their first block.
  [[nodiscard]] std::size_t count_consumers() const noexcept;

 private:
  struct Stall {
    std::uint32_t incarnation = 0;
    std::uint64_t cursor = layout::never;
    Clock::time_point since{};
    std::uint64_t waits = 0;
    Clock::time_point last_waited{};
  };

  const Region* region_;
  Duration stall_timeout_;
  std::uint64_t free_until_ = 0;
  std::uint32_t places_used_ = 0;  ///< Never falls, whatever the shared memory says.
  layout::Seat* slowest_ = nullptr;
  Clock::time_point next_probe_{};
  std::array<Stall, layout::places> stalls_{};
};

}  // namespace ringside::ring
