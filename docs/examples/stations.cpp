// Every kind of station on one ring. They would usually be processes of their own.

#include <iostream>
#include <ringside/consumer.hpp>
#include <ringside/producer.hpp>

namespace {

using ringside::Consumer;

/// Takes up to `most` of the blocks that are ready, and prints their sequences.
void show(const char* station, Consumer& consumer, int most = 100) {
  std::cout << station << ':';
  for (; most > 0; --most) {
    auto block = consumer.next(std::chrono::seconds(0));
    if (!block) break;
    if (block->release()) std::cout << ' ' << block->sequence();
  }
  std::cout << '\n';
}

}  // namespace

int main() {
  auto producer = ringside::Producer::create_private(
      {.slots = 16, .max_size = 100, .urgent_slots = 1, .spill_size = 1 << 20});

  auto thinned = Consumer::attach(producer, {.every = 3});
  auto odd = Consumer::attach(producer, {.tags = {1}});
  auto large = Consumer::attach(producer, {.select = [](const ringside::BlockView& block) {
                                  return block.bytes.size() > 100;
                                }});
  auto monitor = Consumer::attach(producer, {.max_lag = 2});
  auto hasty = Consumer::attach(producer, {.urgent_first = true});
  const ringside::ConsumerOptions fitting{.group = "fit", .on_death = ringside::OnDeath::retry};
  auto first_worker = Consumer::attach(producer, fitting);
  auto second_worker = Consumer::attach(producer, fitting);
  auto after_fitting = Consumer::attach(producer, {.after = "fit"});

  for (std::uint64_t number = 0; number < 6; ++number) {
    auto claim = producer.claim(number == 4 ? 500'000 : 100);  // The large one spills.
    claim->tags()[0] = number % 2;
    claim->commit();
  }
  producer.claim_urgent(8)->commit();

  show("every third", thinned);
  show("odd tag", odd);
  show("large", large);
  show("two behind at most", monitor);
  show("urgent first", hasty);
  show("first worker", first_worker, 3);
  show("after the group", after_fitting);
  show("second worker", second_worker);
  producer.finish();
}
