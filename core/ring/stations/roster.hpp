#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/ring/region.hpp"

namespace ringside::ring {

/// Follows the other consumers that have a given name or group.
class Roster {
 public:
  struct Member {
    std::uint32_t place;
    SeatState state;
    Account account;
  };

  Roster(const Region& region, ParticipantId self, std::string_view name, bool groups_only);

  /// Those that live and those whose entry is left. No system call.
  [[nodiscard]] const std::vector<Member>& members();
  /// Asks the kernel which of the last `members` have died.
  void probe() const noexcept;

 private:
  struct Known {
    std::uint32_t incarnation = 0;
    bool belongs = false;
  };

  const Region* region_;
  ParticipantId self_;
  std::string name_;
  bool groups_only_;
  std::array<Known, layout::places> known_{};
  std::vector<Member> members_;
};

}  // namespace ringside::ring
