#include <fmt/core.h>

#include "core/bench/catalogue.hpp"

namespace ringside::bench {
namespace {

using Aim = Target::Kind;

Experiment spin_latency() {
  Experiment made{.name = "latency",
                  .title = "Latency of 100 B at 100 kHz to one spinning consumer",
                  .columns = {Metric::p50, Metric::p99, Metric::p999, Metric::within_1us}};
  made.add("ringside", {.rate_hz = 100'000, .traced = true});
  made.add("bare ring", {.transport = Transport::bare, .rate_hz = 100'000, .traced = true});
  made.targets = {{"ringside", Metric::p50, Aim::ratio_at_most, 1.2, "bare ring"}};
  return made;
}

Experiment throughput() {
  Experiment made{.name = "throughput",
                  .title = "Messages of 100 B a second to one spinning consumer",
                  .columns = {Metric::messages_per_second, Metric::bytes_per_second}};
  for (const std::uint32_t batch : {1U, 64U}) {
    const std::string suffix = batch == 1 ? "" : ", batches of 64";
    Trial trial{.slots = 8192, .send_batch = batch, .take_batch = batch};
    made.add("ringside" + suffix, trial);
    trial.transport = Transport::bare;
    made.add("bare ring" + suffix, trial);
    made.targets.push_back({"ringside" + suffix, Metric::messages_per_second, Aim::ratio_at_least,
                            batch == 1 ? 0.25 : 0.5, "bare ring" + suffix});
  }
  return made;
}

struct NamedSize {
  const char* name;
  std::uint64_t bytes;
  bool random = false;
};

constexpr std::array<NamedSize, 8> block_sizes{{{"8 B", 8},
                                                {"100 B", 100},
                                                {"4 kB", 4000},
                                                {"40 kB", 40'000},
                                                {"400 kB", 400'000},
                                                {"4 MB", 4'000'000},
                                                {"random, 8 B to 4 kB", 4000, true},
                                                {"random, 8 B to 4 MB", 4'000'000, true}}};

Trial trial_of(const NamedSize& size) {
  return {.size = size.bytes,
          .random_sizes = size.random,
          .slots = std::clamp<std::uint64_t>(64'000'000 / size.bytes, 16, 1024)};
}

Experiment latency_by_size() {
  Experiment made{.name = "sizes",
                  .title = "Latency by block size, at 1 kHz to one spinning consumer",
                  .columns = {Metric::p50, Metric::p99, Metric::within_1us}};
  for (const NamedSize& size : block_sizes) {
    Trial trial = trial_of(size);
    trial.rate_hz = 1000;
    trial.traced = true;
    made.add(size.name, trial);
    if (size.bytes > 100 && !size.random) {
      made.targets.push_back({size.name, Metric::p50, Aim::ratio_at_most, 2, "100 B"});
    }
  }
  made.add("bare ring, 4 MB", {.transport = Transport::bare,
                               .size = 4'000'000,
                               .slots = 16,
                               .rate_hz = 1000,
                               .traced = true});
  return made;
}

Experiment throughput_by_size() {
  Experiment made{.name = "bandwidth",
                  .title = "Blocks a second by size, every byte written, to one spinning consumer",
                  .columns = {Metric::bytes_per_second, Metric::messages_per_second}};
  for (const NamedSize& size : block_sizes) made.add(size.name, trial_of(size));
  return made;
}

Experiment waits() {
  Experiment made{.name = "waits",
                  .title = "Latency and CPU of each way of waiting, 100 B to one consumer",
                  .columns = {Metric::p50, Metric::p99, Metric::within_1us, Metric::consumer_cpu,
                              Metric::send_cost}};
  const auto add = [&made](Wait wait, std::string_view when, double rate_hz, Arrivals arrivals) {
    made.add(fmt::format("{}, {}", to_string(wait), when),
             {.rate_hz = rate_hz, .arrivals = arrivals, .wait = wait, .traced = true});
  };
  for (const Wait wait : {Wait::spin, Wait::yield, Wait::futex, Wait::adaptive}) {
    add(wait, "6815 Hz", 6815, Arrivals::regular);
  }
  for (const Wait wait : {Wait::spin, Wait::futex, Wait::adaptive}) {
    add(wait, "1495 Hz", 1495, Arrivals::regular);
  }
  for (const Wait wait : {Wait::futex, Wait::adaptive})
    add(wait, "irregular", 6815, Arrivals::random);
  add(Wait::adaptive, "idle", 6815, Arrivals::silence);
  made.targets = {
      {"adaptive, 6815 Hz", Metric::p50, Aim::ratio_at_most, 3, "spin, 6815 Hz"},
      {"adaptive, 6815 Hz", Metric::consumer_cpu, Aim::at_most, 0.35},
      {"adaptive, 1495 Hz", Metric::p50, Aim::ratio_at_most, 3, "spin, 1495 Hz"},
      {"adaptive, 1495 Hz", Metric::consumer_cpu, Aim::at_most, 0.15},
      {"adaptive, idle", Metric::consumer_cpu, Aim::at_most, 0.01},
      {"adaptive, irregular", Metric::p50, Aim::ratio_at_most, 1.2, "futex, irregular"},
      {"adaptive, irregular", Metric::consumer_cpu, Aim::excess_at_most, 0.1, "futex, irregular"}};
  return made;
}

Experiment fan_out() {
  Experiment made{.name = "consumers",
                  .title = "What consumers cost the producer, for each message of 100 B",
                  .columns = {Metric::send_cost}};
  // Bursts, or the two clock reads around a turn would hide the cost of what is between them.
  Trial polling{.slots = 8192,
                .rate_hz = 100'000,
                .burst = 32,
                .take_batch = 1024,
                .poll = std::chrono::milliseconds(5)};
  made.add("1 polling", polling);
  polling.observer = true;
  made.add("1 polling and an observer", polling);
  polling.observer = false;
  polling.consumers = 32;
  made.add("32 polling", polling);
  made.add("1 to wake", {.rate_hz = 1000, .wait = Wait::futex});
  made.add("32 to wake", {.rate_hz = 1000, .consumers = 32, .wait = Wait::futex});
  for (const char* subject : {"32 polling", "1 polling and an observer"}) {
    made.targets.push_back({subject, Metric::send_cost, Aim::ratio_at_most, 1.2, "1 polling"});
  }
  return made;
}

Experiment sharing_out() {
  Experiment made{.name = "group",
                  .title = "Messages of 100 B a second, shared out among two workers",
                  .columns = {Metric::messages_per_second}};
  for (const std::uint32_t batch : {8U, 64U}) {
    made.add(fmt::format("batches of {}", batch), {.slots = 8192,
                                                   .send_batch = batch,
                                                   .take_batch = batch,
                                                   .consumers = 2,
                                                   .shared = true,
                                                   .wait = Wait::yield});
  }
  return made;
}

Experiment steady_state() {
  Experiment made{.name = "steady",
                  .title = "What both processes ask of the system, at 100 kHz",
                  .columns = {Metric::system_calls, Metric::allocations, Metric::page_faults,
                              Metric::messages}};
  for (const Wait wait : {Wait::spin, Wait::futex}) {
    made.add(std::string(to_string(wait)),
             {.slots = 8192, .rate_hz = 100'000, .wait = wait, .audited = true});
  }
  for (const Metric metric : {Metric::system_calls, Metric::allocations, Metric::page_faults}) {
    made.targets.push_back({"spin", metric, Aim::at_most, 0});
  }
  return made;
}

}  // namespace

std::vector<Experiment> ring_experiments() {
  return {spin_latency(), throughput(), latency_by_size(), throughput_by_size(),
          waits(),        fan_out(),    sharing_out(),     steady_state()};
}

}  // namespace ringside::bench
