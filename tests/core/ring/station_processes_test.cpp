// Stations in processes of their own: what they get, and what their deaths and stalls cost.

#include <sys/wait.h>

#include <csignal>
#include <deque>
#include <thread>

#include "core/ring/holders.hpp"
#include "tests/core/ring/ring_test.hpp"

namespace ringside::test {
namespace {

class StationProcesses : public RingTest {
 protected:
  static constexpr Duration stall_timeout = 200ms;

  /// A child that takes the next block and stops itself. Resumed, it exits with 1 if the release is
  /// true.
  [[nodiscard]] std::unique_ptr<Child> stall_with_a_block(const ConsumerOptions& options) const {
    auto child = std::make_unique<Child>([&] {
      auto consumer = attach(options);
      auto block = consumer.next();
      (void)::raise(SIGSTOP);
      return block->release() ? 1 : 0;
    });
    int status = 0;
    EXPECT_EQ(::waitpid(child->pid(), &status, WUNTRACED), child->pid());
    return child;
  }

  /// Publishes up to `head`, while `work` keeps the healthy stations busy.
  static bool publishes_up_to(Producer& producer, std::uint64_t head,
                              const std::function<void()>& work) {
    return eventually([&] {
      // So that in every round the stations show life, and the producer sees it.
      std::this_thread::sleep_for(ring::Holders::probe_interval);
      work();
      publish(producer, head - producer.published());
      return producer.published() == head;
    });
  }

  [[nodiscard]] std::vector<std::string> demoted() const {
    std::vector<std::string> names;
    for (const auto& consumer : snapshot().consumers) {
      if (consumer.demoted) names.push_back(consumer.name);
    }
    return names;
  }
};

TEST_F(StationProcesses, EachKindGetsItsBlocksAndTheRestAreSkipped) {
  struct Case {
    ConsumerOptions options;
    std::vector<std::uint64_t> expected;
  };
  const auto is_large = [](const BlockView& block) { return block.bytes.size() > 64; };
  const std::vector<Case> cases{
      {{.name = "every", .every = 3}, {0, 3, 6}},
      {{.name = "tags", .tags = {1}}, {1, 3, 5, 7}},
      {{.name = "spilled", .select = is_large}, {4}},
      {{.name = "lag", .max_lag = 2}, {6, 7}},
      {{.name = "urgent", .urgent_first = true}, {7, 0, 1, 2, 3, 4, 5, 6}},
      {{.name = "stage", .after = "urgent"}, sequences(0, 8)},
  };
  auto producer = create({.slots = 8, .urgent_slots = 1, .spill_size = 1 << 20});
  const ring::Observer run = ring::observer_of(producer);
  std::deque<Child> children;
  for (const Case& each : cases) {
    children.emplace_back([&] {
      auto consumer = attach(each.options);
      if (!eventually([&] { return run.end() != End::running; })) return 2;
      std::vector<std::uint64_t> got;
      while (auto block = consumer.next()) {
        const bool whole = is_marked(block->bytes(), block->sequence());
        if (block->release() && whole) got.push_back(block->sequence());
      }
      return got == each.expected ? 0 : 1;
    });
  }
  ASSERT_EQ(producer.wait_for_consumers(cases.size()), Status::ok);
  for (std::uint64_t sequence = 0; sequence < 8; ++sequence) {
    auto claim =
        sequence == 7 ? producer.claim_urgent(8) : producer.claim(sequence == 4 ? 9999 : 8);
    fill_marked(claim->bytes(), sequence);
    claim->tags() = {sequence % 2};
    claim->commit();
  }
  producer.finish();

  for (std::size_t index = 0; index < cases.size(); ++index) {
    const auto& [options, expected] = cases[index];
    EXPECT_EQ(children[index].wait(), 0) << options.name;
    const auto entries = run.snapshot().consumers;
    EXPECT_EQ(std::ranges::find(entries, options.name, &ring::Participant::name)->ledger,
              (Ledger{.received = expected.size(), .skipped = 8 - expected.size()}));
  }
}

TEST_F(StationProcesses, AReaderThatDiesWithASpilledBlockLeavesNoMemoryTaken) {
  auto producer = create({.slots = 2, .spill_size = 1 << 20});
  const std::int64_t at_rest = memory_taken();
  publish(producer, 1, 500'000);
  stall_with_a_block({.from_start = true})->kill();
  EXPECT_GE(memory_taken(), at_rest + 500'000);
  ASSERT_TRUE(publishes_up_to(producer, 3, [] {}));
  EXPECT_EQ(memory_taken(), at_rest);
}

TEST_F(StationProcesses, WhatADeadProducerSpilledIsReadAndGoesWithItsRing) {
  Child source([this]() -> int {
    auto producer = create({.slots = 2, .spill_size = 1 << 20});
    publish(producer, 1, 500'000);
    Child::idle();
  });
  ASSERT_TRUE(comes_to_publish(1));
  auto consumer = attach({.from_start = true});
  source.kill();
  EXPECT_THAT(drain(consumer), ElementsAre(0));
  const std::int64_t with_spill = memory_taken();
  const auto next_run = create({.slots = 2, .spill_size = 1 << 20});
  EXPECT_LE(memory_taken(), with_spill - 500'000);
}

TEST_F(StationProcesses, OnlyTheStalledWorkerIsDemotedAndAnotherGetsItsBlock) {
  // One that does not hold the producer is never demoted, but must not hold its group either.
  for (const Delivery delivery : {Delivery::holding, Delivery::ordered}) {
    auto producer =
        create({.slots = 4, .overflow = Overflow::drop, .stall_timeout = stall_timeout});
    auto healthy = attach({.delivery = Delivery::holding, .group = "g"});
    auto stage = attach({.delivery = Delivery::holding, .after = "g"});
    publish(producer);
    const auto stalled =
        stall_with_a_block({.name = "stalled", .delivery = delivery, .group = "g"});
    const auto work = [&] { drain(healthy), drain(stage); };
    ASSERT_TRUE(publishes_up_to(producer, 12, work));
    work();
    EXPECT_EQ(demoted(),
              std::vector<std::string>(delivery == Delivery::holding ? 1 : 0, "stalled"));
    EXPECT_EQ(healthy.ledger(), (Ledger{.received = 12}));
    EXPECT_EQ(stage.ledger(), (Ledger{.received = 12}));
    stalled->resume();
    EXPECT_EQ(stalled->wait(), 0);
    producer.finish();
  }
}

TEST_F(StationProcesses, AStalledWorkerCannotReleaseWhatWasTakenFromIt) {
  auto producer = create({.slots = 2, .stall_timeout = stall_timeout});
  auto healthy = attach({.group = "g"});
  publish(producer, 2);
  const auto stalled = stall_with_a_block({.group = "g"});
  Result<Block> retried = Status::timeout;
  ASSERT_TRUE(eventually([&] {
    std::this_thread::sleep_for(ring::Holders::probe_interval);
    retried = healthy.next(at_once);
    return retried ? retried->sequence() == 0 : publish(producer) == Status::ok;
  }));
  stalled->resume();
  EXPECT_EQ(stalled->wait(), 0);
  EXPECT_TRUE(retried->release());
}

TEST_F(StationProcesses, OnlyTheStalledStageOfAChainIsDemotedAndThenCountsAsGone) {
  for (const Delivery delivery : {Delivery::holding, Delivery::ordered}) {
    auto producer =
        create({.slots = 4, .overflow = Overflow::drop, .stall_timeout = stall_timeout});
    auto second = attach({.name = "second",
                          .delivery = Delivery::holding,
                          .after = "first",
                          .if_gone = IfGone::deliver});
    auto third = attach({.delivery = Delivery::holding, .after = "second"});
    publish(producer);
    const auto first =
        stall_with_a_block({.name = "first", .delivery = delivery, .from_start = true});
    const auto work = [&] { drain(third), drain(second), drain(third); };
    ASSERT_TRUE(publishes_up_to(producer, 5, work));
    // From now on the stalled one costs no more waiting.
    for (int round = 0; round < 10; ++round) {
      work();
      ASSERT_EQ(publish(producer, 4), Status::ok);
    }
    work();
    EXPECT_EQ(demoted(), std::vector<std::string>(delivery == Delivery::holding ? 1 : 0, "first"));
    EXPECT_EQ(second.ledger(), (Ledger{.received = 45}));
    EXPECT_EQ(third.ledger(), (Ledger{.received = 45}));
    producer.finish();
  }
}

TEST_F(StationProcesses, StagesThatWaitForEachOtherAreDemotedInTheEnd) {
  auto producer = create({.slots = 2, .stall_timeout = 20ms});
  auto one = attach({.name = "one", .after = "other"});
  auto other = attach({.name = "other", .after = "one"});
  EXPECT_TRUE(publishes_up_to(producer, 3, [&] { drain(one), drain(other); }));
}

}  // namespace
}  // namespace ringside::test
