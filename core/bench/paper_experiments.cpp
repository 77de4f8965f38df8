#include <fmt/core.h>

#include "core/bench/catalogue.hpp"

namespace ringside::bench {
namespace {

constexpr std::array<std::uint64_t, 6> paper_slot_counts{256, 512, 1024, 2048, 4096, 8192};
constexpr std::array<Wait, 4> every_wait{Wait::spin, Wait::yield, Wait::futex, Wait::adaptive};

Experiment frame_experiment(std::string name, std::string title) {
  return {.name = std::move(name),
          .title = std::move(title),
          .columns = {Metric::p50, Metric::mean, Metric::p99, Metric::within_200ns,
                      Metric::within_1us, Metric::within_period, Metric::consumer_cpu},
          .usual = false};
}

Trial small_frames(std::optional<double> rate_hz) {
  return {.size = std::uint64_t{200} * 200,
          .rate_hz = rate_hz.value_or(6815),
          .consumers = 2,
          .traced = true};
}

Experiment between_processes(std::optional<double> rate_hz) {
  Experiment made = frame_experiment(
      "processes", "Frames of 200x200 to two processes; the later of the two counts");
  for (const std::uint64_t slots : paper_slot_counts) {
    for (const bool batches : {false, true}) {
      Trial trial = small_frames(rate_hz);
      trial.slots = slots;
      trial.take_batch = batches ? 256 : 1;
      const auto name = [&](std::string_view wait) {
        return fmt::format("{}, {}, {} slots", wait, batches ? "batches" : "per slot", slots);
      };
      for (const Wait wait : every_wait) {
        trial.wait = wait;
        made.add(name(to_string(wait)), trial);
      }
      trial.transport = Transport::condition_variable;
      made.add(name("condition variable"), trial);
    }
  }
  return made;
}

Experiment between_threads(std::optional<double> rate_hz) {
  Experiment made =
      frame_experiment("threads", "Frames of 680x480 to two threads; the later of the two counts");
  for (const std::uint64_t slots : paper_slot_counts) {
    for (const Wait wait : every_wait) {
      made.add(fmt::format("{}, {} slots", to_string(wait), slots),
               {.size = std::uint64_t{680} * 480,
                .slots = slots,
                .rate_hz = rate_hz.value_or(1495),
                .consumers = 2,
                .wait = wait,
                .threads = true,
                .traced = true});
    }
  }
  return made;
}

Experiment placements(std::optional<double> rate_hz) {
  Experiment made = frame_experiment(
      "placement", "Frames of 200x200 to two consumers, by pinning and priority, in 256 slots");
  for (const bool threads : {false, true}) {
    for (const Wait wait : every_wait) {
      for (const std::string_view how : {"free", "pinned", "free, FIFO", "pinned, FIFO"}) {
        Trial trial = small_frames(rate_hz);
        trial.slots = 256;
        trial.wait = wait;
        trial.threads = threads;
        trial.pinned = how.starts_with("pinned");
        trial.real_time = how.ends_with("FIFO");
        // Loose at real-time priority, a waiter that spins could take every core.
        if (trial.real_time && !trial.pinned && wait != Wait::futex) continue;
        made.add(fmt::format("{}, {}, {}", to_string(wait), threads ? "threads" : "processes", how),
                 trial);
      }
    }
  }
  return made;
}

/// Speed is measured flat out with no clock, and latency in a second, paced run.
Sample speed_and_latency(const Trial& flat_out) {
  Trial paced = flat_out;
  paced.rate_hz = 10'000;
  paced.traced = true;
  Sample sample = measure(paced);
  Sample speed = measure(flat_out);
  sample.values[Metric::messages_per_second] = speed.values[Metric::messages_per_second];
  sample.values[Metric::lost] += speed.values[Metric::lost];
  return sample;
}

Experiment schedulers() {
  Experiment made{.name = "schedulers",
                  .title = "Blocks of 100 B to 1 to 5 sleeping threads; latency at 10 kHz",
                  .columns = {Metric::messages_per_second, Metric::least, Metric::mean, Metric::p50,
                              Metric::p99},
                  .usual = false};
  for (const bool fifo : {false, true}) {
    for (std::uint32_t consumers = 1; consumers <= 5; ++consumers) {
      made.cases.push_back(
          {.name = fmt::format("{}, {} consuming", fifo ? "FIFO" : "default", consumers),
           .run = speed_and_latency,
           .trial = {.slots = 8192,
                     .consumers = consumers,
                     .wait = Wait::futex,
                     .threads = true,
                     .real_time = fifo}});
    }
  }
  return made;
}

}  // namespace

std::vector<Experiment> paper_experiments(std::optional<double> frame_rate_hz) {
  return {between_processes(frame_rate_hz), between_threads(frame_rate_hz),
          placements(frame_rate_hz), schedulers(), allocation_experiment()};
}

}  // namespace ringside::bench
