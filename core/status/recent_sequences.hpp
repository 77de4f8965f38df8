#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>

#include "core/ring/snapshot.hpp"

namespace ringside::status {

/// For how many blocks a reading may still come: an archiver may have copied a frame that the ring
/// no longer holds, and still want its row.
[[nodiscard]] inline std::uint64_t readings_horizon(const ring::RunInfo& run) noexcept {
  return run.slots + 32'768;
}

/// Which of a ring's blocks a reader has taken, for as long as readings of them may still come.
class RecentSequences {
 public:
  explicit RecentSequences(const ring::RunInfo& run) noexcept : horizon_(readings_horizon(run)) {}

  /// In rising order; one that is not is ignored.
  void add(std::uint64_t sequence) {
    if (sequence < end()) return;
    if (spans_.empty() || sequence != end()) spans_.push_back({sequence, sequence});
    ++spans_.back().end;
    while (spans_.front().end + horizon_ < sequence) spans_.pop_front();
  }

  [[nodiscard]] bool contains(std::uint64_t sequence) const noexcept {
    const auto span = std::ranges::upper_bound(spans_, sequence, {}, &Span::end);
    return span != spans_.end() && span->first <= sequence;
  }
  /// The block after the last.
  [[nodiscard]] std::uint64_t end() const noexcept {
    return spans_.empty() ? 0 : spans_.back().end;
  }

 private:
  struct Span {
    std::uint64_t first;
    std::uint64_t end;
  };

  std::uint64_t horizon_;
  std::deque<Span> spans_;
};

}  // namespace ringside::status
