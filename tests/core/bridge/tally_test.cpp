#include "core/bridge/tally.hpp"

#include <gmock/gmock.h>

#include <random>

#include "core/bridge/address.hpp"
#include "tests/support/scratch.hpp"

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

TEST(Addresses, AreReadAsPeopleWriteThem) {
  EXPECT_EQ(Address::resolve("10.0.0.2").text(), "10.0.0.2:7465");
  EXPECT_EQ(Address::resolve("*:80").text(), "0.0.0.0:80");
  EXPECT_EQ(Address::resolve("[::1]:9").text(), "[::1]:9");
  EXPECT_TRUE(Address::resolve("[::1]").is_loopback());
  EXPECT_FALSE(Address::resolve("[::]").is_loopback());
  EXPECT_FALSE(Address::resolve("0").is_loopback());
  for (const char* text : {"", ":5", "::1", "10.0.0.2:", "10.0.0.2:65536", "tcp://10.0.0.2:5"}) {
    EXPECT_THAT(test::error_of([text] { static_cast<void>(Address::resolve(text)); }),
                testing::HasSubstr("not an address"))
        << text;
  }
}

}  // namespace
}  // namespace ringside::bridge
