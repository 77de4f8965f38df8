#pragma once

#include <optional>

#include "core/ring/region.hpp"
#include "ringside/consumer.hpp"

namespace ringside::ring {

/// What a group has done with one block, in one word, so that taking it, finishing it and taking it
/// over from the dead are each one compare-and-swap. Part of the shared layout.
struct Ownership {
  enum class Fate : std::uint8_t { free, in_hand, done, lost, passed_on };
  static constexpr std::uint32_t most_attempts = 15;

  std::uint64_t word = 0;

  /// From the low bits up: fate (3), attempts (4), place (7), incarnation (20), lap (30).
  [[nodiscard]] static Ownership in_hand(std::uint64_t lap, ParticipantId worker,
                                         std::uint32_t attempts) noexcept {
    return {(lap << 34U) | (std::uint64_t{worker.incarnation & 0xF'FFFFU} << 14U) |
            (worker.place << 7U) | (attempts << 3U) | static_cast<std::uint64_t>(Fate::in_hand)};
  }
  /// The word of an earlier or later lap of the ring says nothing of this one.
  [[nodiscard]] Fate fate_in(std::uint64_t lap) const noexcept {
    return (word >> 34U) == (lap & 0x3FFF'FFFFU) ? static_cast<Fate>(word & 7U) : Fate::free;
  }
  [[nodiscard]] std::uint32_t attempts() const noexcept { return (word >> 3U) & 0xFU; }
  [[nodiscard]] std::uint32_t place() const noexcept { return (word >> 7U) & 0x7FU; }
  [[nodiscard]] bool is_of(ParticipantId worker) const noexcept {
    return place() == worker.place &&
           ((word >> 14U) & 0xF'FFFFU) == (worker.incarnation & 0xF'FFFFU);
  }
  [[nodiscard]] Ownership ended(Fate fate) const noexcept {
    return {(word & ~std::uint64_t{7}) | static_cast<std::uint64_t>(fate)};
  }
};

/// One group's ownership words.
class Group {
 public:
  /// Finds the group or founds it. Throws if it has other rules, or if the ring has too many.
  [[nodiscard]] static Group join(const Region& region, const ConsumerOptions& options);
  [[nodiscard]] static std::optional<Group> find(const Region& region, std::string_view name);

  struct Entry {
    layout::Word* word;
    std::uint64_t lap;
    Ownership seen;

    [[nodiscard]] Ownership::Fate fate() const noexcept { return seen.fate_in(lap); }
    /// False if another worker was quicker.
    bool change_to(Ownership next) noexcept {
      return word->compare_exchange_strong(seen.word, next.word);  // [owner]
    }
  };
  [[nodiscard]] Entry look_up(std::uint64_t sequence) const noexcept {
    layout::Word& word = words_[sequence % slots_];
    return {&word, sequence / slots_, {word.load(std::memory_order_acquire)}};  // [owner]
  }

 private:
  Group(const Region& region, std::size_t index);

  os::Mapping mapping_;
  std::uint64_t slots_;
  layout::Word* words_;
};

}  // namespace ringside::ring
