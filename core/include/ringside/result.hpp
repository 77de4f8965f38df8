#pragma once

#include <cassert>
#include <cstdint>
#include <utility>

namespace ringside {

enum class Status : std::uint8_t {
  ok,
  timeout,      ///< Nothing came, or no room was made, in the time given.
  full,         ///< No room, and the call may not wait.
  too_large,    ///< More than the ring's `max_size`, or more claims at once than it can hold.
  ended,        ///< The run is over and everything in it has been delivered.
  interrupted,  ///< By `interrupt()` or by `ringside stop`.
};

/// The outcome of a wait: a value, or the reason why there is none. Never allocates.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) noexcept : value_(std::move(value)) {}
  Result(Status status) noexcept : status_(status) { assert(status != Status::ok); }

  [[nodiscard]] Status status() const noexcept { return status_; }
  explicit operator bool() const noexcept { return status_ == Status::ok; }

  T& operator*() noexcept {
    assert(status_ == Status::ok);
    return value_;
  }
  const T& operator*() const noexcept {
    assert(status_ == Status::ok);
    return value_;
  }
  T* operator->() noexcept { return &**this; }
  const T* operator->() const noexcept { return &**this; }

 private:
  T value_{};
  Status status_ = Status::ok;
};

}  // namespace ringside
