#include "core/bridge/tally.hpp"

#include <gmock/gmock.h>

#include <random>

#include "ringside/error.hpp"

namespace ringside::bridge {
namespace {

TEST(Tally, EveryWantedFrameIsReceivedOrCountedHoweverTheLossesFall) {
  std::mt19937_64 random(testing::UnitTest::GetInstance()->random_seed());
  for (int round = 0; round < 300; ++round) {
    const std::uint64_t every = 1 + (random() % 5);
    const wire::Selection selection{.every = every, .phase = random() % every};
    Tally tally(selection, 0, {});
    Drops source;
    Drops counted;
    std::uint64_t sequence = 0;
    std::uint64_t lost = 0;
    std::uint64_t lost_on_link = 0;
    for (std::uint64_t id = 0; id < 200; ++id) {
      const bool wanted = id % every == selection.phase;
      const std::uint64_t fate = random() % 6;
      if (fate == 0) ++source.by_cause[random() % 4];
      if (wanted && fate <= 1) ++lost;
      if (wanted && fate == 1) ++lost_on_link;
      if (wanted && fate > 1) {
        counted += tally.advance_to(sequence, source);
        tally.pass();
        ASSERT_EQ(counted.total(), lost);
      }
      if (fate != 0) ++sequence;
    }
    counted += tally.advance_to(sequence, source);
    ASSERT_EQ(counted.total(), lost);
    if (every == 1) {
      source.by_cause[static_cast<std::size_t>(DropCause::link)] = lost_on_link;
      ASSERT_EQ(counted, source);
    }
  }
}

TEST(Tally, OfTheNewestOnlyCountsJustTheSourcesDrops) {
  Tally tally({.newest = true}, 0, {});
  EXPECT_EQ(tally.advance_to(100, {{0, 3}}), (Drops{{0, 3}}));
}

TEST(Tally, RefusesToGoBackAndStaysWhereItWas) {
  Tally tally({}, 10, {{5}});
  EXPECT_THROW(static_cast<void>(tally.advance_to(9, {{5}})), Error);
  EXPECT_THROW(static_cast<void>(tally.advance_to(11, {{4}})), Error);
  EXPECT_THROW(static_cast<void>(tally.advance_to(UINT64_MAX, {{5}})), Error);
  EXPECT_EQ(tally.advance_to(10, {{5}}).total(), 0);
}

}  // namespace
}  // namespace ringside::bridge
