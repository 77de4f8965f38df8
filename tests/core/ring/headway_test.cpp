#include "core/ring/headway.hpp"

#include "tests/core/ring/ring_test.hpp"

namespace ringside::test {
namespace {

/// A consumer that catches up after every block, in simulated time.
struct KeenConsumer {
  ring::Headway headway;
  std::uint64_t position = 0;
  Clock::time_point now{1h};

  Duration after_blocks(int count, Duration interval) {
    Duration given{};
    while (count-- > 0) given = headway.after(++position, now += interval);
    return given;
  }
};

TEST(Headways, TheFastestCameraIsNeverKeptWaiting) {
  KeenConsumer consumer{ring::Headway(8192)};
  for (int block = 0; block < 1000; ++block) ASSERT_EQ(consumer.after_blocks(1, 5500ns), 0ns);
}

TEST(Headways, AStreamGetsOneOnlyWhileItIsDense) {
  KeenConsumer consumer{ring::Headway(8192)};
  EXPECT_EQ(consumer.after_blocks(512, 100ns), 4us);
  EXPECT_EQ(consumer.after_blocks(256, 1us), 0ns);
}

TEST(Headways, ASmallRingFillsByAQuarterAtMost) {
  KeenConsumer consumer{ring::Headway(16)};
  EXPECT_EQ(consumer.after_blocks(512, 100ns), 400ns);
}

TEST(Headways, TimesThatGoBackwardsGiveNone) {
  KeenConsumer consumer{ring::Headway(8192)};
  EXPECT_EQ(consumer.after_blocks(512, -1s), 0ns);
}

}  // namespace
}  // namespace ringside::test
