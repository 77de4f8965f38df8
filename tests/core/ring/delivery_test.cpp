#include "tests/core/ring/ring_test.hpp"

namespace ringside::test {
namespace {

using Deliveries = RingTest;

TEST_F(Deliveries, OnABlockRingAnOrderedConsumerHoldsTheProducer) {
  auto producer = create({.slots = 3});
  auto consumer = attach();
  EXPECT_EQ(publish(producer, 4), Status::full);
  EXPECT_EQ(producer.claim(8, 1ms).status(), Status::timeout);
  EXPECT_THAT(drain(consumer), ElementsAre(0, 1, 2));
  EXPECT_EQ(publish(producer, 3), Status::ok);
}

TEST_F(Deliveries, TheCursorIsTheOldestUnreleasedBlock) {
  auto producer = create({.slots = 3});
  auto consumer = attach();
  publish(producer, 3);
  auto first = consumer.next();
  auto second = consumer.next();
  auto third = consumer.next();
  EXPECT_TRUE(third->release());
  second->skip();
  EXPECT_FALSE(second->release());
  EXPECT_EQ(publish(producer), Status::full);
  EXPECT_EQ(snapshot().consumers.at(0).ledger, (Ledger{.pending = 3}));
  EXPECT_TRUE(first->release());
  EXPECT_EQ(snapshot().consumers.at(0).ledger, (Ledger{.received = 2, .skipped = 1}));
  EXPECT_EQ(publish(producer, 3), Status::ok);
}

TEST_F(Deliveries, ALappedReaderJumpsWellAheadAndIsToldHowManyItMissed) {
  auto producer = create({.slots = 8, .overflow = Overflow::drop});
  auto consumer = attach();
  ASSERT_EQ(publish(producer, 100), Status::ok);
  auto block = consumer.next();
  EXPECT_EQ(block->sequence(), 96U);
  EXPECT_EQ(block->gap().missed, 96U);
  EXPECT_TRUE(block->release());
  EXPECT_FALSE(consumer.next()->gap());
  EXPECT_EQ(consumer.ledger(), (Ledger{.received = 2, .missed = 96, .pending = 2}));
}

TEST_F(Deliveries, AfterTheEndALappedReaderGetsAllThatIsLeft) {
  auto producer = create({.slots = 8, .overflow = Overflow::drop});
  auto consumer = attach();
  publish(producer, 100);
  producer.finish();
  EXPECT_EQ(drain(consumer), sequences(92, 100));
}

TEST_F(Deliveries, ABlockOverwrittenWhileHeldFailsItsRelease) {
  auto producer = create({.slots = 2, .overflow = Overflow::drop});
  auto consumer = attach();
  publish(producer, 2);
  auto block = consumer.next();
  // The claim alone is enough: its bytes may change from then on.
  auto claim = producer.claim(64);
  EXPECT_FALSE(block->release());
  EXPECT_FALSE(block->release());
  EXPECT_EQ(consumer.ledger(), (Ledger{.missed = 1, .pending = 1}));
}

TEST_F(Deliveries, ABatchSaysHowManyOfItsBlocksWereOverwritten) {
  auto producer = create({.slots = 8, .overflow = Overflow::drop});
  auto consumer = attach();
  publish(producer, 8);
  auto batch = consumer.next_batch(6);
  ASSERT_EQ(batch->blocks().size(), 6U);
  publish(producer, 2);
  EXPECT_FALSE(batch->release());
  EXPECT_EQ(batch->overwritten(), 2U);
  EXPECT_EQ(consumer.ledger(), (Ledger{.received = 4, .missed = 2, .pending = 4}));
}

TEST_F(Deliveries, AHoldingConsumerIsChargedWithTheDropsThatItCauses) {
  auto producer = create({.slots = 2, .overflow = Overflow::drop, .stall_timeout = forever});
  auto bystander = attach();
  auto holder = attach({.delivery = Delivery::holding});
  publish(producer, 2);
  EXPECT_EQ(producer.claim(8).status(), Status::full);
  producer.drop(DropCause::ring_full, 5);
  EXPECT_EQ(snapshot().consumers.at(0).charged, 0U);
  EXPECT_EQ(snapshot().consumers.at(1).charged, 5U);
  EXPECT_THAT(drain(holder), ElementsAre(0, 1));
}

TEST_F(Deliveries, ALatestConsumerSkipsToTheNewestAndHoldsNothing) {
  auto producer = create({.slots = 4});
  auto consumer = attach({.delivery = Delivery::latest});
  ASSERT_EQ(publish(producer, 50), Status::ok);
  EXPECT_THAT(drain(consumer), ElementsAre(49));
  EXPECT_EQ(consumer.ledger(), (Ledger{.received = 1, .skipped = 49}));
  EXPECT_EQ(producer.wait_for_consumers(1, at_once), Status::timeout);
}

TEST_F(Deliveries, EveryNthBlockIsTakenAndTheRestSkipped) {
  auto producer = create({.slots = 16});
  auto consumer = attach({.every = 4});
  publish(producer, 11);
  EXPECT_THAT(drain(consumer), ElementsAre(0, 4, 8));
  EXPECT_EQ(consumer.ledger(), (Ledger{.received = 3, .skipped = 8}));
}

TEST_F(Deliveries, DropsAreToldAtTheirPositionAndTheLastAtTheEnd) {
  auto producer = create({.slots = 8});
  auto consumer = attach();
  publish(producer, 2);
  producer.drop(DropCause::incomplete, 3);
  publish(producer, 2);
  producer.drop(DropCause::camera_gap);
  producer.finish();

  auto before = consumer.next_batch(8);
  EXPECT_EQ(before->blocks().size(), 2U);
  EXPECT_FALSE(before->gap());
  auto after = consumer.next_batch(8);
  EXPECT_EQ(after->blocks().size(), 2U);
  EXPECT_EQ(after->gap().dropped[DropCause::incomplete], 3U);
  EXPECT_EQ(consumer.next().status(), Status::ended);
  EXPECT_EQ(consumer.final_gap().dropped.total(), 1U);
  EXPECT_EQ(consumer.dropped(), producer.dropped());
}

TEST_F(Deliveries, ALatecomerStartsAtTheHeadAndAnswersForNothingBefore) {
  auto producer = create({.slots = 4});
  publish(producer, 9);
  producer.drop(DropCause::incomplete);
  auto consumer = attach();
  publish(producer, 2);
  EXPECT_THAT(drain(consumer), ElementsAre(9, 10));
  EXPECT_EQ(consumer.ledger(), (Ledger{.received = 2}));
  EXPECT_EQ(consumer.dropped().total(), 0U);
}

TEST_F(Deliveries, StartingFromTheStartCountsWhatIsGoneAsMissed) {
  auto producer = create({.slots = 4});
  publish(producer, 9);
  auto consumer = attach({.from_start = true});
  EXPECT_EQ(drain(consumer), sequences(5, 9));
  EXPECT_EQ(consumer.ledger(), (Ledger{.received = 4, .missed = 5}));
}

TEST_F(Deliveries, BlocksFromBeforeAHolderJoinedAreStillValidated) {
  auto producer = create({.slots = 4});
  publish(producer, 5);
  auto consumer = attach({.from_start = true});
  auto block = consumer.next();
  ASSERT_EQ(block->sequence(), 1U);
  // The producer still goes by the minimum that it cached before the consumer came.
  ASSERT_EQ(publish(producer), Status::ok);
  EXPECT_FALSE(block->release());
}

TEST_F(Deliveries, AStalledHolderIsDemotedAndToldSo) {
  auto producer = create({.slots = 2, .overflow = Overflow::drop, .stall_timeout = 20ms});
  auto consumer = attach({.delivery = Delivery::holding});
  publish(producer, 2);
  auto held = consumer.next();
  EXPECT_EQ(publish(producer), Status::full);
  ASSERT_TRUE(eventually([&] { return publish(producer) == Status::ok; }));
  EXPECT_TRUE(consumer.demoted());
  EXPECT_FALSE(held->release());
  EXPECT_THAT(drain(consumer), ElementsAre(1, 2));
  EXPECT_EQ(publish(producer, 10), Status::ok);
}

TEST_F(Deliveries, OnABlockRingAStallIsWaitedOutUnlessATimeoutIsGiven) {
  auto patient = Producer::create_private({.slots = 2, .max_size = 64});
  auto waited_for = Consumer::attach(patient);
  publish(patient, 2);
  EXPECT_EQ(patient.claim(8, 2200ms).status(), Status::timeout);

  auto impatient = create({.slots = 2, .stall_timeout = 20ms});
  auto left_behind = attach();
  publish(impatient, 2);
  EXPECT_TRUE(impatient.claim(8));
  EXPECT_TRUE(left_behind.demoted());
}

TEST_F(Deliveries, TheEndComesAfterWhatWasCommitted) {
  std::optional producer(create({.slots = 4}));
  auto consumer = attach();
  publish(*producer, 2);
  producer.reset();
  EXPECT_EQ(consumer.end(), End::running);
  EXPECT_THAT(drain(consumer), ElementsAre(0, 1));
  EXPECT_EQ(consumer.end(), End::failed);
  EXPECT_EQ(consumer.next().status(), Status::ended);
}

TEST_F(Deliveries, SixtyFourConsumersGetEveryBlockAndThe65thIsRefused) {
  auto producer = create({.slots = 2});
  std::vector<Consumer> consumers;
  while (consumers.size() < 64) consumers.push_back(Consumer::attach(producer));
  EXPECT_THAT(error_of([&] { (void)attach(); }), HasSubstr("already has 64 consumers"));
  publish(producer, 2);
  for (Consumer& consumer : consumers) {
    EXPECT_EQ(publish(producer), Status::full);
    EXPECT_THAT(drain(consumer), ElementsAre(0, 1));
  }
  EXPECT_EQ(publish(producer), Status::ok);
  consumers.pop_back();
  EXPECT_EQ(attach().ledger(), Ledger{});
}

}  // namespace
}  // namespace ringside::test
