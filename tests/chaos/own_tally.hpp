#pragma once

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

namespace ringside::chaos {

/// An object in memory that forked children share with the supervisor.
template <class Value>
[[nodiscard]] std::shared_ptr<Value> make_shared_with_children() {
  void* memory =
      ::mmap(nullptr, sizeof(Value), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return {static_cast<Value*>(memory), [](Value* value) { ::munmap(value, sizeof(Value)); }};
}

/// A value of which the supervisor still finds the last whole one after its writer is killed.
template <class Value>
class Survivor {
 public:
  void store(const Value& value) {
    copies_[(stores_ + 1) % 2] = value;
    ++stores_;
  }
  /// Only while the writer is dead or stopped.
  [[nodiscard]] Value load() const { return copies_[stores_ % 2]; }

 private:
  std::array<Value, 2> copies_{};
  std::atomic<std::uint64_t> stores_{0};
};

/// What the producer counts for itself, after the fact.
struct SourceTally {
  std::uint64_t published = 0;
  std::uint64_t dropped = 0;
};

/// What a consumer works out for itself from the ids of the frames that it gets.
struct SinkTally {
  std::uint64_t passed = 0;  ///< Blocks behind its cursor.
  std::uint64_t received = 0;
  std::uint64_t missed = 0;
  std::uint64_t in_hand = 0;  ///< Frames whose release may be under way.
};

/// What the processes of one run tell each other behind the ring's back.
struct RunTally {
  /// What the workers of the run's group have done with a block.
  struct Work {
    std::atomic<std::uint8_t> attempts;
    std::atomic<bool> finished;  ///< Set just before the release.
    std::atomic<std::uint8_t> releases;
  };
  std::array<Work, std::size_t{1} << 20U> first_blocks;
  /// By consumer: one more than the first sequence that it has in hand, or 0.
  std::array<std::atomic<std::uint64_t>, 64> in_hand;
  std::atomic<std::uint64_t> urgent_until;  ///< One more than the last urgent sequence.
};

}  // namespace ringside::chaos
