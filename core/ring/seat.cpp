#include "core/ring/seat.hpp"

#include "core/ring/stamped.hpp"

namespace ringside::ring {

void stage_account(layout::Seat& seat, std::size_t tally, const Account& account) noexcept {
  layout::Tally& staged = seat.tallies[tally];
  write_stamped(
      staged.from, account.cursor,
      [&] {
        poke(staged.first, account.first);
        poke(staged.missed, account.missed);
        poke(staged.skipped, account.skipped);
      },
      layout::never);
}

std::optional<Account> read_account(const layout::Seat& seat) noexcept {
  const std::uint64_t cursor = seat.cursor.load(std::memory_order_acquire);  // [release]
  const auto starts = [&seat] {
    return std::array{seat.tallies[0].from.load(std::memory_order_acquire),  // [stamp]
                      seat.tallies[1].from.load(std::memory_order_acquire)};
  };
  const auto from = starts();
  const bool second = from[1] <= cursor && (from[0] > cursor || from[0] < from[1]);
  if (!second && from[0] > cursor) return {};
  const layout::Tally& tally = seat.tallies[second ? 1 : 0];
  const Account account{.first = peek(tally.first),
                        .cursor = cursor,
                        .missed = peek(tally.missed),
                        .skipped = peek(tally.skipped)};
  std::atomic_thread_fence(std::memory_order_acquire);  // [restamp]
  // Both must be unchanged: the other tally may have become the one that counts and been reused.
  if (starts() != from || account.first > cursor || account.missed > cursor - account.first ||
      account.skipped > cursor - account.first - account.missed) {
    return {};
  }
  return account;
}

}  // namespace ringside::ring
