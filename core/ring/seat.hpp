#pragma once

#include <optional>

#include "core/ring/layout.hpp"

namespace ringside::ring {

/// Who has a place and in what state, in one word, so that both change in one compare-and-swap.
struct SeatState {
  enum class Phase : std::uint8_t {
    unused,
    clearing,  ///< A newcomer is wiping the last occupant's entry.
    joining,   ///< It holds the producer, but has not yet chosen its first block.
    active,
    left,
    dead,
  };
  static constexpr std::uint64_t holds = 1U << 8U;
  static constexpr std::uint64_t demoted = 1U << 9U;
  static constexpr std::uint64_t stop_requested = 1U << 10U;

  std::uint64_t word = 0;

  [[nodiscard]] static SeatState of(const layout::Seat& seat) noexcept {
    return {seat.state.load(std::memory_order_acquire)};  // [seat] pairs with every change_state
  }

  [[nodiscard]] Phase phase() const noexcept { return static_cast<Phase>(word & 0xFFU); }
  [[nodiscard]] std::uint32_t incarnation() const noexcept {
    return static_cast<std::uint32_t>(word >> 32U);
  }
  [[nodiscard]] bool has(std::uint64_t flag) const noexcept { return (word & flag) != 0; }
  /// Its occupant is alive as far as anyone has noticed.
  [[nodiscard]] bool occupied() const noexcept {
    return phase() == Phase::joining || phase() == Phase::active;
  }
  /// The seat's counters and telemetry are those of a consumer, living or not.
  [[nodiscard]] bool has_entry() const noexcept {
    return phase() >= Phase::joining && phase() <= Phase::dead;
  }
  /// True if what was read from the entry since this state belongs to this occupant.
  [[nodiscard]] bool still_seated(const layout::Seat& seat) const noexcept {
    std::atomic_thread_fence(std::memory_order_acquire);  // [reuse]
    return of(seat).incarnation() == incarnation();
  }
  [[nodiscard]] bool holds_producer() const noexcept { return occupied() && has(holds); }

  [[nodiscard]] SeatState in(Phase next) const noexcept {
    return {(word & ~std::uint64_t{0xFF}) | static_cast<std::uint64_t>(next)};
  }
  [[nodiscard]] SeatState with(std::uint64_t flag) const noexcept { return {word | flag}; }
  [[nodiscard]] SeatState without(std::uint64_t flag) const noexcept { return {word & ~flag}; }
  [[nodiscard]] SeatState next_incarnation() const noexcept {
    return SeatState{(std::uint64_t{incarnation()} + 1) << 32U}.in(Phase::clearing);
  }
  bool operator==(const SeatState&) const = default;
};

/// Applies `change` to the state for as long as that incarnation occupies the seat. Returns the new
/// state, or nothing if it has gone.
template <class Change>
std::optional<SeatState> change_state(layout::Seat& seat, std::uint32_t incarnation,
                                      Change change) noexcept {
  SeatState state = SeatState::of(seat);
  while (state.occupied() && state.incarnation() == incarnation) {
    const SeatState changed = change(state);
    if (seat.state.compare_exchange_weak(state.word, changed.word)) return changed;  // [seat]
  }
  return {};
}

/// Where a consumer is, and what became of the blocks behind it.
struct Account {
  std::uint64_t first = 0;
  std::uint64_t cursor = 0;
  std::uint64_t missed = 0;
  std::uint64_t skipped = 0;

  [[nodiscard]] Ledger ledger(std::uint64_t head) const noexcept {
    return {.received = cursor - first - missed - skipped,
            .missed = missed,
            .skipped = skipped,
            .pending = head > cursor ? head - cursor : 0};
  }
  bool operator==(const Account&) const = default;
};

/// Writes the account to one of the seat's two tallies. It takes effect when the cursor is stored.
void stage_account(layout::Seat& seat, std::size_t tally, const Account& account) noexcept;

/// The account as of one instant. Nothing if it changed meanwhile or makes no sense.
[[nodiscard]] std::optional<Account> read_account(const layout::Seat& seat) noexcept;

}  // namespace ringside::ring
