#include <cstdlib>

#include "core/bench/catalogue.hpp"
#include "ringside/consumer.hpp"
#include "ringside/producer.hpp"

namespace ringside::bench {
namespace {

// One call is shorter than a read of the clock, so each is timed in a round of many.
constexpr std::size_t calls_in_a_round = 128;

template <class Take, class Between, class GiveBack>
Sample time_rounds(const Trial& trial, Take take, Between between, GiveBack give_back) {
  std::vector<double> taking;
  std::vector<double> giving_back;
  const auto time_a_round = [](auto& call) {
    const Clock::time_point start = Clock::now();
    for (std::size_t index = 0; index < calls_in_a_round; ++index) call(index);
    return static_cast<double>((Clock::now() - start).count()) / calls_in_a_round;
  };
  const Clock::time_point end = Clock::now() + trial.length.duration;
  const auto more = [&] {
    return trial.length.messages ? taking.size() * calls_in_a_round < *trial.length.messages
                                 : Clock::now() < end;
  };
  do {
    taking.push_back(time_a_round(take));
    between();
    giving_back.push_back(time_a_round(give_back));
  } while (more() && !trial.stop.stop_requested());
  return {.values = {{Metric::take_cost, spread_of(taking).median},
                     {Metric::give_back_cost, spread_of(giving_back).median}}};
}

Sample claim_and_release(const Trial& trial) {
  Producer producer = Producer::create_private({.slots = trial.slots, .max_size = trial.size});
  Consumer consumer = Consumer::attach(producer);
  std::array<Claim, calls_in_a_round> claims;
  std::array<Block, calls_in_a_round> blocks;
  return time_rounds(
      trial, [&](std::size_t index) { claims[index] = std::move(*producer.claim(trial.size)); },
      [&] {
        producer.commit(claims);
        for (Block& block : blocks) block = std::move(*consumer.next());
      },
      [&](std::size_t index) { static_cast<void>(blocks[index].release()); });
}

Sample malloc_and_free(const Trial& trial) {
  std::array<void* volatile, calls_in_a_round> blocks{};
  // NOLINTBEGIN(cppcoreguidelines-no-malloc): these calls are what is measured.
  return time_rounds(
      trial, [&](std::size_t index) { blocks[index] = std::malloc(trial.size); }, [] {},
      [&](std::size_t index) { std::free(blocks[index]); });
  // NOLINTEND(cppcoreguidelines-no-malloc)
}

}  // namespace

Experiment allocation_experiment() {
  return {.name = "allocation",
          .title = "Taking and giving back 100 B in one thread",
          .columns = {Metric::take_cost, Metric::give_back_cost},
          .cases = {{.name = "claim, release", .run = claim_and_release},
                    {.name = "malloc, free", .run = malloc_and_free}},
          .usual = false};
}

}  // namespace ringside::bench
