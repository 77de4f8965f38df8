#pragma once

#include <memory>
#include <string_view>

#include "core/os/liveness.hpp"
#include "core/ring/region.hpp"

namespace ringside::ring {

/// One participant's place in a run, and the lock that tells the others that it lives.
class Membership {
 public:
  struct Role {
    bool producer = false;
    std::string_view name{};
    Delivery delivery = Delivery::ordered;
    Wait wait = Wait::futex;
    std::string_view group{};
  };

  /// Takes a place and clears its entry. The seat stays `clearing` for the caller to occupy.
  Membership(std::shared_ptr<Region> region, const Role& role);
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;
  ~Membership() { leave(); }

  /// Gives up the place, and removes the ring if the run has ended and nobody else is left.
  void leave() noexcept;

  [[nodiscard]] const std::shared_ptr<Region>& region() const noexcept { return region_; }
  [[nodiscard]] ParticipantId id() const noexcept { return id_; }
  [[nodiscard]] layout::Seat& seat() const noexcept { return *seat_; }
  /// In a forked child, which must leave the parent's place alone.
  [[nodiscard]] bool inherited() const noexcept { return lock_.inherited(); }
  /// Throws in a forked child.
  void refuse_if_inherited() const;

 private:
  [[nodiscard]] std::uint32_t lock_a_consumer_place() const;

  std::shared_ptr<Region> region_;
  os::ByteLock lock_;
  ParticipantId id_;
  layout::Seat* seat_ = nullptr;
  bool left_ = false;
};

}  // namespace ringside::ring
