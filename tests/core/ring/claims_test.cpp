#include "tests/core/ring/ring_test.hpp"

namespace ringside::test {
namespace {

using Claims = RingTest;

TEST_F(Claims, BlocksArriveInOrderWithTheirSizesAndTags) {
  auto producer = create({.slots = 4, .max_size = 1000});
  auto consumer = attach();
  for (const std::size_t size : {1000U, 0U, 1U, 65U, 999U}) {
    auto claim = producer.claim(size);
    fill_marked(claim->bytes(), size);
    claim->tags() = {size, 2, 3, 4};
    const auto before = Clock::now();
    const std::uint64_t sequence = claim->commit();

    auto block = consumer.next();
    EXPECT_EQ(block->sequence(), sequence);
    EXPECT_EQ(block->bytes().size(), size);
    EXPECT_TRUE(is_marked(block->bytes(), size));
    EXPECT_THAT(block->tags(), ElementsAre(size, 2, 3, 4));
    EXPECT_GE(block->published(), before);
    EXPECT_TRUE(block->release());
    EXPECT_THAT(block->bytes(), IsEmpty());
  }
  EXPECT_EQ(consumer.ledger(), (Ledger{.received = 5}));
}

TEST_F(Claims, AConstResultCanBeRead) {
  auto producer = create({.slots = 4, .max_size = 8});
  auto consumer = attach();
  ASSERT_EQ(publish(producer, 1, 5), Status::ok);
  const auto block = consumer.next();
  EXPECT_THAT(block->bytes(), testing::SizeIs(5));
  EXPECT_EQ((*block).sequence(), 0U);
}

TEST_F(Claims, ABlockThatCrossesTheEndOfTheArenaIsContiguous) {
  auto producer = create({.slots = 7, .max_size = 3000, .arena_size = 4096});
  auto consumer = attach();
  for (std::uint64_t sequence = 0; sequence < 200; ++sequence) {
    ASSERT_EQ(publish(producer, 1, 3000), Status::ok);
    ASSERT_THAT(drain(consumer), ElementsAre(sequence));
  }
}

TEST_F(Claims, BlocksAreAlignedAsAsked) {
  auto producer = create({.slots = 4, .max_size = 100, .alignment = 4096});
  for (int block = 0; block < 9; ++block) {
    auto claim = producer.claim(100);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(claim->bytes().data()) % 4096, 0U);
    claim->commit();
  }
}

TEST_F(Claims, ATooLargeClaimCountsNothing) {
  auto producer = create({.slots = 2});
  EXPECT_EQ(producer.claim(65).status(), Status::too_large);
  EXPECT_EQ(producer.published() + producer.dropped().total(), 0U);
}

TEST_F(Claims, CommittingOutOfOrderIsAnErrorThatLosesNothing) {
  auto producer = create({.slots = 4});
  auto consumer = attach();
  auto first = producer.claim(8);
  auto second = producer.claim(8);
  EXPECT_THAT(error_of([&] { second->commit(); }), HasSubstr("an earlier claim is still open"));
  fill_marked(first->bytes(), 0);
  fill_marked(second->bytes(), 1);
  first->commit();
  second->commit();
  EXPECT_THAT(error_of([&] { second->commit(); }), HasSubstr("not open"));
  EXPECT_THAT(drain(consumer), ElementsAre(0, 1));
}

TEST_F(Claims, AnAbandonedClaimTakesNoSequence) {
  auto producer = create({.slots = 4});
  auto consumer = attach();
  auto first = producer.claim(8);
  auto second = producer.claim(8);
  first->abandon();
  EXPECT_TRUE(producer.claim(8));
  fill_marked(second->bytes(), 0);
  EXPECT_EQ(second->commit(), 0U);
  EXPECT_THAT(drain(consumer), ElementsAre(0));
}

TEST_F(Claims, AClaimThatOpenClaimsMakeImpossibleIsAnErrorNotAHang) {
  auto producer = create({.slots = 2, .max_size = 4096, .arena_size = 4096});
  auto first = producer.claim(64);
  EXPECT_THAT(error_of([&] { (void)producer.claim(4096); }), HasSubstr("leave no room"));
  auto second = producer.claim(64);
  EXPECT_THAT(error_of([&] { (void)producer.claim(64); }), HasSubstr("leave no room"));
}

TEST_F(Claims, UnusedBytesAreFreeForLaterBlocks) {
  auto producer = create({.slots = 64, .max_size = 2048, .arena_size = 4096});
  auto consumer = attach();
  int fitted = 0;
  while (auto claim = producer.claim(2048, at_once)) {
    claim->shrink(64);
    claim->commit();
    ++fitted;
  }
  EXPECT_EQ(fitted, 33);
  EXPECT_EQ(consumer.next()->bytes().size(), 64U);
}

TEST_F(Claims, HundredsCanBeOpenAndCommittedAtOnce) {
  auto producer = create({.slots = 600});
  auto consumer = attach();
  std::vector<Claim> claims;
  for (std::uint64_t sequence = 0; sequence < 600; ++sequence) {
    claims.push_back(std::move(*producer.claim(64)));
    fill_marked(claims.back().bytes(), sequence);
  }
  EXPECT_EQ(consumer.next(at_once).status(), Status::timeout);
  producer.commit(claims);
  EXPECT_EQ(drain(consumer), sequences(0, 600));
}

TEST_F(Claims, ABatchIsClaimedWholeOrNotAtAll) {
  auto producer = create({.slots = 8});
  auto consumer = attach();
  publish(producer, 5);
  std::array<Claim, 4> claims;
  EXPECT_EQ(producer.claim(claims, 8, at_once), Status::full);
  EXPECT_THAT(claims[0].bytes(), IsEmpty());
  EXPECT_EQ(drain(consumer), sequences(0, 5));
  for (std::uint64_t first = 5; first < 45; first += claims.size()) {
    ASSERT_EQ(producer.claim(claims, 8, at_once), Status::ok);
    std::uint64_t sequence = first;
    for (Claim& claim : claims) fill_marked(claim.bytes(), sequence++);
    producer.commit(claims);
    ASSERT_EQ(drain(consumer), sequences(first, sequence));
  }
}

TEST_F(Claims, ABatchThatCouldNeverFitIsTooLarge) {
  auto producer = create({.slots = 8, .max_size = 2048, .arena_size = 4096});
  std::array<Claim, 9> claims;
  EXPECT_EQ(producer.claim(claims, 8), Status::too_large);
  EXPECT_EQ(producer.claim(std::span(claims).first(3), 2048), Status::too_large);
  EXPECT_EQ(producer.claim(std::span(claims).first(1), 2049), Status::too_large);
  EXPECT_EQ(producer.claim(std::span(claims).first(0), 8), Status::ok);
  EXPECT_EQ(producer.claim(std::span(claims).first(2), 2048), Status::ok);
}

TEST_F(Claims, ClaimingABatchAgainAbandonsItAndClearsItsTags) {
  auto producer = create({.slots = 2});
  auto consumer = attach();
  std::array<Claim, 2> claims;
  ASSERT_EQ(producer.claim(claims, 8), Status::ok);
  claims[0].tags() = {1, 2, 3, 4};
  ASSERT_EQ(producer.claim(claims, 8), Status::ok);
  producer.commit(claims);
  auto block = consumer.next();
  EXPECT_EQ(block->sequence(), 0U);
  EXPECT_THAT(block->tags(), ElementsAre(0, 0, 0, 0));
}

TEST_F(Claims, NothingIsPublishedAfterTheEnd) {
  auto producer = create({.slots = 2});
  auto claim = producer.claim(8);
  producer.finish();
  EXPECT_THAT(error_of([&] { claim->commit(); }), HasSubstr("the run has ended"));
  EXPECT_EQ(producer.claim(8).status(), Status::ended);
}

TEST_F(Claims, ImpossibleOptionsAreRefusedWithTheirRemedy) {
  const auto refusal = [this](const ProducerOptions& options) {
    return error_of([&] { (void)Producer::create(name, options); });
  };
  EXPECT_THAT(refusal({.slots = 1, .max_size = 8}), HasSubstr("2 or more"));
  EXPECT_THAT(refusal({.slots = 2}), HasSubstr("max_size"));
  EXPECT_THAT(refusal({.max_size = 100, .arena_size = 99}), HasSubstr("raise --arena"));
  EXPECT_THAT(refusal({.max_size = 8, .alignment = 96}), HasSubstr("power of two"));
  EXPECT_THAT(refusal({.slots = UINT64_MAX, .max_size = 8}), HasSubstr("lower --slots"));
  EXPECT_THAT(refusal({.slots = 2, .max_size = UINT64_MAX}), HasSubstr("lower --slots"));
  EXPECT_THAT(refusal({.slots = 1U << 20U, .max_size = 1U << 24U}), HasSubstr("/dev/shm has"));
  EXPECT_THAT(refusal({.max_size = 8, .unix_group = "no such group"}), HasSubstr("no group"));
  EXPECT_FALSE(ring::Observer::find(name));
}

}  // namespace
}  // namespace ringside::test
