#pragma once

#include <deque>
#include <vector>

#include "core/ring/membership.hpp"
#include "ringside/consumer.hpp"

namespace ringside::detail {

/// Blocks that a consumer has taken and not released.
struct Hold {
  Reader* reader = nullptr;
  Hold* earlier = nullptr;
  Hold* later = nullptr;
  std::uint64_t first = 0;
  /// What became of the blocks up to the next hold. They are counted when the cursor passes them.
  std::uint64_t missed = 0;
  std::uint64_t skipped = 0;
  bool has_gap = false;
  Gap gap;
  std::vector<BlockView> blocks;
};

}  // namespace ringside::detail

namespace ringside::ring {

/// Turns releases in any order into a cursor that only advances, and publishes it together with the
/// counters. It allocates only when more is held at once than ever before.
class Cursor {
 public:
  explicit Cursor(const Membership& member) noexcept;

  /// Publishes the start. Called again, with a later one, before anything is taken.
  void start_at(std::uint64_t first) noexcept;

  /// The next block to take.
  [[nodiscard]] std::uint64_t position() const noexcept { return position_; }
  [[nodiscard]] const Account& account() const noexcept { return account_; }

  /// The hold that `take` will open, to be filled in first.
  [[nodiscard]] detail::Hold& spare() {
    if (spare_ == nullptr) [[unlikely]]
      spare_ = &pool_.emplace_back();
    return *spare_;
  }
  /// Opens the spare hold on the next `count` sequences, of which `skipped` are not in it.
  detail::Hold& take(std::uint64_t count, std::uint64_t skipped) noexcept {
    detail::Hold& hold = *std::exchange(spare_, spare_->later);
    hold.earlier = std::exchange(newest_, &hold);
    hold.later = nullptr;
    if (hold.earlier != nullptr) hold.earlier->later = &hold;
    hold.first = position_;
    hold.missed = 0;
    hold.skipped = skipped;
    position_ += count;
    return hold;
  }
  /// Moves past blocks without taking them.
  void pass(std::uint64_t missed, std::uint64_t skipped) noexcept {
    position_ += missed + skipped;
    settle(newest_, position_, missed, skipped);
  }
  /// Closes a hold. Those of its blocks that were neither missed nor skipped were received.
  void release(detail::Hold& hold, std::uint64_t missed, std::uint64_t skipped) noexcept {
    (hold.later != nullptr ? hold.later->earlier : newest_) = hold.earlier;
    if (hold.earlier != nullptr) hold.earlier->later = hold.later;
    settle(hold.earlier, hold.later != nullptr ? hold.later->first : position_,
           hold.missed + missed, hold.skipped + skipped);
    hold.later = std::exchange(spare_, &hold);
  }

 private:
  void settle(detail::Hold* earlier, std::uint64_t end, std::uint64_t missed,
              std::uint64_t skipped) noexcept {
    if (earlier != nullptr) {
      earlier->missed += missed;
      earlier->skipped += skipped;
      return;
    }
    if (member_->inherited()) [[unlikely]]
      return;
    account_.cursor = end;
    if ((missed | skipped) != 0) [[unlikely]] {
      account_.missed += missed;
      account_.skipped += skipped;
      stage();
    }
    seat_->cursor.store(end, std::memory_order_release);  // [release] pairs with Holders::refresh
    if (end >= seat_->wake_at.load(std::memory_order_relaxed)) [[unlikely]]
      wake_producer();
  }
  void stage() noexcept;
  void wake_producer() const noexcept;

  const Membership* member_;
  layout::Seat* seat_;
  Account account_;
  std::uint64_t position_ = 0;
  std::size_t tally_ = 0;
  detail::Hold* newest_ = nullptr;
  detail::Hold* spare_ = nullptr;
  std::deque<detail::Hold> pool_;
};

}  // namespace ringside::ring
