#pragma once

#include <optional>
#include <stop_token>

#include "core/bench/sample.hpp"

namespace ringside::bench {

enum class Transport : std::uint8_t {
  ringside,
  bare,                ///< A spinning ring with no features: the machine's limit.
  condition_variable,  ///< A ring under one mutex, as in the papers.
};

enum class Arrivals : std::uint8_t {
  regular,
  random,   ///< A Poisson process.
  silence,  ///< Regular during the warm-up, and then none.
};

/// How long each run of a case lasts, after a warm-up that is not counted.
struct Length {
  Duration duration = std::chrono::milliseconds(200);
  std::optional<std::uint64_t> messages{};  ///< Replaces the duration.
};

/// One producer sending to some consumers, none of which may lose a message.
struct Trial {
  Transport transport = Transport::ringside;
  std::uint64_t size = 100;   ///< At least 8.
  bool random_sizes = false;  ///< From 8 to `size`, as many in each octave.
  std::uint64_t slots = 1024;
  double rate_hz = 0;  ///< 0 is as fast as the consumers allow.
  Arrivals arrivals = Arrivals::regular;
  std::uint32_t burst = 1;       ///< Messages sent back to back at each turn of a paced producer.
  std::uint32_t send_batch = 1;  ///< Messages to a commit, when neither paced nor traced.
  std::uint32_t take_batch = 1;
  std::uint32_t consumers = 1;
  bool shared = false;  ///< The consumers are a group: each message goes to one of them.
  Wait wait = Wait::spin;
  Duration poll{};        ///< If not zero, consumers drain on this timer and never ask for a wake.
  bool observer = false;  ///< Takes a snapshot of the ring 100 times a second.
  bool threads = false;
  bool pinned = true;      ///< The producer to one core, and the consumers over the others.
  bool real_time = false;  ///< The consumers run under SCHED_FIFO.
  bool traced = false;     ///< Both ends note the time of every message.
  bool audited = false;    ///< Counts system calls, allocations and page faults.
  Length length{};
  std::stop_token stop{};
};

/// Throws if this machine cannot run the trial.
[[nodiscard]] Sample measure(const Trial& trial);

}  // namespace ringside::bench
