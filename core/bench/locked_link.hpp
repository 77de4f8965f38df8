#pragma once

#include <pthread.h>

#include "core/bench/shared_array.hpp"
#include "core/bench/trial.hpp"

namespace ringside::bench {

/// The papers' baseline: fixed slots whose indices sit under one POSIX mutex, with a condition
/// variable for each direction. Messages are written and read in place, outside the lock.
class LockedLink {
 public:
  explicit LockedLink(const Trial& trial);

  class Sender {
   public:
    explicit Sender(LockedLink& link) : link_(link) { link.slots_.fault_in(); }
    void ready() {}

    template <class Fill>
    void send(std::size_t count, std::size_t size, Fill fill) {
      const std::uint64_t end = head_ + count;
      if (end > free_until_) free_until_ = link_.await_room(end);
      for (; head_ != end; ++head_) fill(std::span(link_.slot(head_), size));
      link_.publish(end);
    }

   private:
    LockedLink& link_;
    std::uint64_t head_ = 0;
    std::uint64_t free_until_ = 0;
  };

  class Receiver {
   public:
    Receiver(LockedLink& link, std::size_t index) : link_(link), index_(index) {
      link.slots_.fault_in();
    }

    template <class Read>
    void receive(Read read) {
      const std::uint64_t head = link_.release_and_await(index_, tail_);
      for (const auto end = std::min(head, tail_ + link_.trial_.take_batch); tail_ != end;
           ++tail_) {
        read(std::span<const std::byte>(link_.slot(tail_), link_.trial_.size));
      }
    }

   private:
    LockedLink& link_;
    std::size_t index_;
    std::uint64_t tail_ = 0;
  };

 private:
  struct Indices {
    pthread_mutex_t mutex;
    pthread_cond_t published;
    pthread_cond_t released;
    std::uint64_t head;
    std::array<std::uint64_t, 64> tails;
  };

  [[nodiscard]] std::byte* slot(std::uint64_t index) const noexcept {
    return slots_.data() + ((index % trial_.slots) * stride_);
  }
  /// Returns the head up to which there is room, which is `end` or more.
  [[nodiscard]] std::uint64_t await_room(std::uint64_t end);
  void publish(std::uint64_t head);
  /// Returns the head, once it is past `tail`.
  [[nodiscard]] std::uint64_t release_and_await(std::size_t consumer, std::uint64_t tail);

  const Trial& trial_;
  std::uint64_t stride_;
  SharedArray<Indices> indices_{1};
  SharedBytes slots_;
};

}  // namespace ringside::bench
