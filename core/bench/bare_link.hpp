#pragma once

#include <atomic>

#include "core/bench/shared_array.hpp"
#include "core/bench/trial.hpp"
#include "core/os/mapping.hpp"
#include "core/os/scheduling.hpp"

namespace ringside::bench {

/// The limit: fixed slots, a head and a tail, each side spinning on a cached copy of the other's.
/// One consumer, one size, a power of two of slots; no clock, no checks, and no word of a death.
class BareLink {
  struct alignas(128) Index {
    std::atomic<std::uint64_t> value;
  };

 public:
  explicit BareLink(const Trial& trial)
      : trial_(trial), stride_(os::round_up(trial.size, 64)), slots_(trial.slots * stride_) {}

  class End {
   protected:
    explicit End(BareLink& link)
        : head_(link.indices_[0].value),
          tail_(link.indices_[1].value),
          slots_(link.slots_.data()),
          stride_(link.stride_),
          mask_(link.trial_.slots - 1) {
      link.slots_.fault_in();
    }
    [[nodiscard]] std::byte* slot(std::uint64_t index) const noexcept {
      return slots_ + ((index & mask_) * stride_);
    }

    std::atomic<std::uint64_t>& head_;
    std::atomic<std::uint64_t>& tail_;
    std::byte* slots_;
    std::uint64_t stride_;
    std::uint64_t mask_;
    std::uint64_t own_ = 0;
    std::uint64_t other_ = 0;
  };

  class Sender : End {
   public:
    explicit Sender(BareLink& link) : End(link) {}
    void ready() {}

    template <class Fill>
    void send(std::size_t count, std::size_t size, Fill fill) {
      const std::uint64_t end = own_ + count;
      while (end - other_ > mask_ + 1) {
        other_ = tail_.load(std::memory_order_acquire);
        // Each look takes the line from the consumer, so look as seldom as Ringside does.
        for (int turn = 0; turn < 32 && end - other_ > mask_ + 1; ++turn) os::relax();
      }
      for (std::uint64_t index = own_; index != end; ++index) fill(std::span(slot(index), size));
      own_ = end;
      head_.store(end, std::memory_order_release);
    }
  };

  class Receiver : End {
   public:
    Receiver(BareLink& link, std::size_t /*index*/)
        : End(link), size_(link.trial_.size), batch_(link.trial_.take_batch) {}

    template <class Read>
    void receive(Read read) {
      while (own_ == other_) {
        other_ = head_.load(std::memory_order_acquire);
        if (own_ == other_) os::relax();
      }
      const std::uint64_t end = std::min(other_, own_ + batch_);
      for (std::uint64_t index = own_; index != end; ++index) {
        read(std::span<const std::byte>(slot(index), size_));
      }
      own_ = end;
      tail_.store(end, std::memory_order_release);
    }

   private:
    std::size_t size_;
    std::uint64_t batch_;
  };

 private:
  const Trial& trial_;
  std::uint64_t stride_;
  SharedArray<Index> indices_{2};
  SharedBytes slots_;
};

}  // namespace ringside::bench
