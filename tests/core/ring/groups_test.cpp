#include <csignal>
#include <deque>
#include <future>

#include "tests/core/ring/ring_test.hpp"

namespace ringside::test {
namespace {

class Groups : public RingTest {
 protected:
  /// A worker that takes blocks until it has that one in hand, and dies.
  void kill_a_worker_on(std::uint64_t sequence, const ConsumerOptions& options) const {
    Child worker([&] {
      auto consumer = attach(options);
      while (auto block = consumer.next()) {
        if (block->sequence() == sequence) (void)::raise(SIGKILL);
      }
      return 1;
    });
    ASSERT_EQ(worker.wait(), -SIGKILL);
  }

  static std::vector<std::uint64_t> take_until_end(Consumer& consumer, std::size_t most = 1) {
    std::vector<std::uint64_t> taken;
    while (auto batch = consumer.next_batch(most)) {
      for (const BlockView& block : batch->blocks()) {
        if (is_marked(block.bytes, block.sequence)) taken.push_back(block.sequence);
      }
    }
    return taken;
  }
};

TEST_F(Groups, EachBlockGoesToExactlyOneWorker) {
  constexpr std::uint64_t blocks = 5000;
  auto producer = Producer::create_private({.slots = 32, .max_size = 8});
  std::deque<Consumer> workers;
  std::vector<std::future<std::vector<std::uint64_t>>> shares;
  for (const std::size_t batch : {1U, 1U, 5U}) {
    workers.push_back(Consumer::attach(producer, {.group = "fit"}));
    shares.push_back(
        std::async(std::launch::async, take_until_end, std::ref(workers.back()), batch));
  }
  auto stage = Consumer::attach(producer, {.after = "fit"});
  auto afterwards = std::async(std::launch::async, take_until_end, std::ref(stage), 3);
  for (std::uint64_t sequence = 0; sequence < blocks; ++sequence) {
    auto claim = producer.claim(8);
    fill_marked(claim->bytes(), sequence);
    claim->commit();
  }
  producer.finish();

  std::vector<std::uint64_t> all;
  for (std::size_t worker = 0; worker < workers.size(); ++worker) {
    const auto share = shares[worker].get();
    all.insert(all.end(), share.begin(), share.end());
    EXPECT_EQ(workers[worker].ledger(),
              (Ledger{.received = share.size(), .skipped = blocks - share.size()}));
  }
  std::ranges::sort(all);
  EXPECT_EQ(all, sequences(0, blocks));
  EXPECT_EQ(afterwards.get(), sequences(0, blocks));
}

TEST_F(Groups, TwoGroupsEachGetEverything) {
  auto producer = create({.slots = 4});
  auto fitter = attach({.group = "fit"});
  auto tracker = attach({.group = "track"});
  publish(producer, 2);
  EXPECT_THAT(drain(fitter), ElementsAre(0, 1));
  EXPECT_THAT(drain(tracker), ElementsAre(0, 1));
}

TEST_F(Groups, ADeadWorkersBlockIsHeldAndGivenToAnother) {
  auto producer = create({.slots = 4});
  auto survivor = attach({.group = "g"});
  publish(producer, 4);
  kill_a_worker_on(1, {.group = "g"});
  EXPECT_EQ(publish(producer, 2), Status::full);
  producer.finish();
  EXPECT_THAT(take_until_end(survivor), testing::UnorderedElementsAre(1, 2, 3));
  EXPECT_EQ(survivor.ledger(), (Ledger{.received = 3, .skipped = 1}));
}

TEST_F(Groups, ADeadWorkersBlockIsPassedOnOrDiscardedAndCounted) {
  for (const OnDeath choice : {OnDeath::pass_on, OnDeath::discard}) {
    auto producer = create({.slots = 4});
    auto survivor = attach({.group = "g", .on_death = choice});
    auto stage = attach({.after = "g"});
    publish(producer, 3);
    kill_a_worker_on(1, {.group = "g", .on_death = choice});
    producer.finish();
    EXPECT_THAT(take_until_end(survivor), ElementsAre(2));
    EXPECT_EQ(survivor.ledger(), (Ledger{.received = 1, .missed = 1, .skipped = 1}));
    const bool passed = choice == OnDeath::pass_on;
    EXPECT_EQ(take_until_end(stage).size(), passed ? 3U : 2U);
    EXPECT_EQ(stage.ledger().missed, passed ? 0U : 1U);
  }
}

TEST_F(Groups, ABlockThatKeepsKillingWorkersIsSetAside) {
  auto producer = create({.slots = 4});
  publish(producer, 3);
  kill_a_worker_on(1, {.from_start = true, .group = "g", .max_attempts = 2});
  // With no worker left, the next takes up where the dead one was.
  kill_a_worker_on(1, {.group = "g", .max_attempts = 2});
  auto third = attach({.group = "g", .max_attempts = 2});
  producer.finish();
  EXPECT_THAT(take_until_end(third), testing::Not(testing::Contains(1)));
  EXPECT_EQ(third.ledger().missed, 1U);
  EXPECT_EQ(third.ledger().published(), 2U);
}

TEST_F(Groups, ANewWorkerDoesNotGoBackToADeathThatTheGroupHasGotOver) {
  auto producer = create({.slots = 4});
  publish(producer, 2);
  kill_a_worker_on(0, {.from_start = true, .group = "g"});
  {
    auto successor = attach({.group = "g"});
    ASSERT_TRUE(eventually([&] { return drain(successor), successor.ledger().pending == 0; }));
  }
  publish(producer, 20);
  EXPECT_EQ(attach({.group = "g"}).ledger(), Ledger{});
}

TEST_F(Groups, ADeadWorkersBlockIsRetriedEvenIfTheOthersHaveLeft) {
  auto producer = create({.slots = 4});
  {
    const auto leaver = attach({.group = "g"});
    publish(producer, 2);
    kill_a_worker_on(0, {.group = "g"});
  }
  auto successor = attach({.group = "g"});
  producer.finish();
  EXPECT_THAT(take_until_end(successor), testing::UnorderedElementsAre(0, 1));
}

TEST_F(Groups, WhatOneWorkerSkipsForWantOfTheStageBeforeNoOtherTakes) {
  auto producer = create({.slots = 4});
  auto early = attach({.after = "first", .group = "g"});
  auto late = attach({.after = "first", .group = "g"});
  publish(producer, 2);
  EXPECT_THAT(drain(early), IsEmpty());
  auto first = attach({.name = "first", .from_start = true});
  drain(first);
  // Had it died with them, `early` would be past them already, and nobody would count them.
  EXPECT_THAT(drain(late), IsEmpty());
  EXPECT_EQ(late.ledger(), (Ledger{.skipped = 2}));
}

TEST_F(Groups, ABlockThatIsOverwrittenInAnothersHandHoldsNoLedgerBack) {
  auto producer = create({.slots = 4, .overflow = Overflow::drop});
  auto slow = attach({.every = 3, .group = "g"});
  auto quick = attach({.every = 3, .group = "g"});
  publish(producer, 4);
  auto held = slow.next();
  EXPECT_THAT(drain(quick), ElementsAre(3));
  publish(producer);
  producer.finish();
  EXPECT_EQ(quick.next().status(), Status::ended);
  EXPECT_EQ(quick.ledger(), (Ledger{.received = 1, .missed = 1, .skipped = 3}));
  EXPECT_FALSE(held->release());
}

TEST_F(Groups, AWorkerThatIsStoppedCountsWhatItDidBehindAnothersBlock) {
  auto producer = create({.slots = 4});
  auto slow = attach({.group = "g"});
  auto quick = attach({.group = "g"});
  publish(producer, 3);
  auto held = slow.next();
  EXPECT_THAT(drain(quick), ElementsAre(1, 2));
  EXPECT_TRUE(held->release());
  quick.interrupt();
  EXPECT_EQ(quick.next().status(), Status::interrupted);
  EXPECT_EQ(quick.ledger(), (Ledger{.received = 2, .skipped = 1}));
}

TEST_F(Groups, APausedWorkerKeepsItsBlock) {
  auto producer = create({.slots = 4});
  auto slow = attach({.group = "g"});
  auto quick = attach({.group = "g"});
  publish(producer, 2);
  producer.finish();
  auto held = slow.next();
  EXPECT_EQ(quick.next()->sequence(), 1U);
  EXPECT_EQ(quick.next(50ms).status(), Status::timeout);
  EXPECT_TRUE(held->release());
  EXPECT_EQ(quick.next().status(), Status::ended);
}

}  // namespace
}  // namespace ringside::test
