#include "grabber/cameras/id_tracker.hpp"

#include <gtest/gtest.h>

#include "grabber/cameras/clock_drift.hpp"

namespace ringside::grabber {
namespace {

using Counts = std::vector<std::uint64_t>;

Counts gaps_in(const Counts& ids, bool skips_zero = false) {
  IdTracker tracker(skips_zero);
  Counts gaps;
  for (const std::uint64_t id : ids) gaps.push_back(tracker.advance(id, {}));
  return gaps;
}

Duration at_ms(std::int64_t count) { return std::chrono::milliseconds(count); }

TEST(IdTracker, AWrapAloneIsNoGap) {
  EXPECT_EQ(gaps_in({65'534, 65'535, 1, 2}, true), Counts(4));
  EXPECT_EQ(gaps_in({65'534, 65'535, 0, 1}), Counts(4));
  EXPECT_EQ(gaps_in({65'534, 65'535, 65'536, 65'537}), Counts(4));
  EXPECT_EQ(gaps_in({UINT32_MAX, 0, 1}), Counts(3));
}

TEST(IdTracker, AGapAcrossAWrapIsCountedExactly) {
  EXPECT_EQ(gaps_in({65'533, 3}, true), (Counts{0, 4}));
  EXPECT_EQ(gaps_in({65'535, 1}), (Counts{0, 1}));
  EXPECT_EQ(gaps_in({0, 65'533, 3}, true), (Counts{0, 65'532, 5}));
}

TEST(IdTracker, ARestartIsNoGapButGapsAfterItAreFound) {
  EXPECT_EQ(gaps_in({50'000, 1, 2, 5}, true), (Counts{0, 0, 0, 2}));
  IdTracker tracker(true);
  tracker.advance(10, {});
  tracker.restart();
  EXPECT_EQ(tracker.advance(65'400, {}), 0U);
}

TEST(IdTracker, TheClockTellsALongGapFromARestart) {
  const auto after = [](std::uint64_t last, Duration time) {
    IdTracker tracker(true);
    tracker.advance(last - 1, at_ms(1000));
    tracker.advance(last, at_ms(1001));
    return tracker.advance(1, time);
  };
  EXPECT_EQ(after(50'000, at_ms(1001 + 15'536)), 15'535U);
  EXPECT_EQ(after(50'000, at_ms(1100)), 0U);
  EXPECT_EQ(after(65'000, at_ms(3)), 0U);
}

TEST(IdTracker, BuffersWithoutAnIdFillAGap) {
  IdTracker tracker(true);
  tracker.advance(65'534, {});
  tracker.pass();
  tracker.pass();
  EXPECT_EQ(tracker.advance(3, {}), 1U);
}

TEST(IdTracker, AStragglerIsNotCountedTwice) {
  IdTracker tracker(false);
  tracker.advance(4, at_ms(4));
  EXPECT_EQ(tracker.advance(6, at_ms(6)), 1U);
  EXPECT_TRUE(tracker.is_straggler(5, at_ms(5)));
  EXPECT_FALSE(tracker.is_straggler(5, at_ms(900)));
  EXPECT_FALSE(tracker.is_straggler(7, at_ms(7)));
}

TEST(ClockDrift, IsFoundThroughDelaysOfMilliseconds) {
  ClockDrift drift;
  EXPECT_EQ(drift.ppm(), std::nullopt);
  for (std::int64_t frame = 0; frame < 10'000; ++frame) {
    const Duration delay = std::chrono::microseconds(frame * 7919 % 50 * 100);
    drift.add(Duration(frame * 1'000'040), Clock::time_point(at_ms(frame) + delay));
  }
  EXPECT_NEAR(drift.ppm().value_or(0), 40, 0.5);
}

}  // namespace
}  // namespace ringside::grabber
