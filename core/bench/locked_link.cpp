#include "core/bench/locked_link.hpp"

#include "core/os/mapping.hpp"

namespace ringside::bench {

LockedLink::LockedLink(const Trial& trial)
    : trial_(trial), stride_(os::round_up(trial.size, 64)), slots_(trial.slots * stride_) {
  Indices& shared = indices_[0];
  pthread_mutexattr_t mutex_kind;
  ::pthread_mutexattr_init(&mutex_kind);
  ::pthread_mutexattr_setpshared(&mutex_kind, PTHREAD_PROCESS_SHARED);
  ::pthread_mutex_init(&shared.mutex, &mutex_kind);
  pthread_condattr_t condition_kind;
  ::pthread_condattr_init(&condition_kind);
  ::pthread_condattr_setpshared(&condition_kind, PTHREAD_PROCESS_SHARED);
  ::pthread_cond_init(&shared.published, &condition_kind);
  ::pthread_cond_init(&shared.released, &condition_kind);
}

std::uint64_t LockedLink::await_room(std::uint64_t end) {
  Indices& shared = indices_[0];
  const auto free_until = [&] {
    return std::ranges::min(std::span(shared.tails).first(trial_.consumers)) + trial_.slots;
  };
  ::pthread_mutex_lock(&shared.mutex);
  while (free_until() < end) ::pthread_cond_wait(&shared.released, &shared.mutex);
  const std::uint64_t room = free_until();
  ::pthread_mutex_unlock(&shared.mutex);
  return room;
}

void LockedLink::publish(std::uint64_t head) {
  Indices& shared = indices_[0];
  ::pthread_mutex_lock(&shared.mutex);
  shared.head = head;
  ::pthread_mutex_unlock(&shared.mutex);
  ::pthread_cond_broadcast(&shared.published);
}

std::uint64_t LockedLink::release_and_await(std::size_t consumer, std::uint64_t tail) {
  Indices& shared = indices_[0];
  ::pthread_mutex_lock(&shared.mutex);
  shared.tails[consumer] = tail;
  ::pthread_cond_signal(&shared.released);
  while (shared.head == tail) ::pthread_cond_wait(&shared.published, &shared.mutex);
  const std::uint64_t head = shared.head;
  ::pthread_mutex_unlock(&shared.mutex);
  return head;
}

}  // namespace ringside::bench
