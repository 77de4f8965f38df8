#pragma once

#include <memory>
#include <optional>

#include "core/ring/observe/observer.hpp"
#include "ringside/consumer.hpp"

namespace ringside::os {
class MirroredMapping;
}

namespace ringside::ring {

/// Reads the blocks that a ring still holds, outside the ledger and without holding the producer,
/// which may be dead.
class History {
 public:
  struct Entry {
    BlockView block;  ///< In place: its bytes can be trusted only if `still_holds` afterwards.
    Drops dropped;    ///< The source's totals before this block.
  };

  explicit History(Observer ring);

  /// The blocks from `oldest()` up to, but not including, `head()`.
  [[nodiscard]] std::uint64_t oldest() const noexcept;
  [[nodiscard]] std::uint64_t head() const noexcept { return ring_.head(); }

  /// Nothing if the block is gone or not yet published.
  [[nodiscard]] std::optional<Entry> peek(std::uint64_t sequence) const noexcept;
  /// True if what was read from this block before the call was intact.
  [[nodiscard]] bool still_holds(std::uint64_t sequence) const noexcept;
  /// The first block still held that was published at `time` or later; `head()` if none.
  [[nodiscard]] std::uint64_t first_since(Clock::time_point time) const noexcept;

 private:
  Observer ring_;
  std::shared_ptr<os::MirroredMapping> arena_;
  std::shared_ptr<os::MirroredMapping> spill_;
};

}  // namespace ringside::ring
