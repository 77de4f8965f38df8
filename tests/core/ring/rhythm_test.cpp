#include "core/ring/rhythm.hpp"

#include <random>

#include "tests/core/ring/ring_test.hpp"

namespace ringside::test {
namespace {

// Simulated time: nothing here reads a clock.
constexpr Clock::time_point simulated_start{1h};

ring::Rhythm after_a_steady_beat(Duration period, std::int64_t blocks = 40) {
  ring::Rhythm rhythm;
  for (std::int64_t block = 0; block < blocks; ++block) {
    rhythm.observe(static_cast<std::uint64_t>(block), simulated_start + (block * period));
  }
  return rhythm;
}

TEST(Rhythms, ASteadyBeatIsMetJustBeforeItsNextBlock) {
  const ring::Rhythm rhythm = after_a_steady_beat(669us);
  EXPECT_EQ(rhythm.plan().value().spin_from, simulated_start + (40 * 669us) - rhythm.lead());
  EXPECT_GT(rhythm.plan().value().spin_until, simulated_start + (40 * 669us));
  EXPECT_FALSE(after_a_steady_beat(669us, 5).plan());
}

TEST(Rhythms, OneLateBlockDoesNotShiftTheSchedule) {
  ring::Rhythm rhythm = after_a_steady_beat(669us);
  rhythm.observe(40, simulated_start + (40 * 669us) + 300us);
  EXPECT_EQ(rhythm.plan().value().spin_from, simulated_start + (41 * 669us) - rhythm.lead());
}

TEST(Rhythms, AVeryFastStreamIsSpunForButNotForLong) {
  const auto plan = after_a_steady_beat(5us).plan().value();
  EXPECT_LE(plan.spin_from, simulated_start + (39 * 5us));
  EXPECT_LT(plan.spin_until - plan.spin_from, 100us);
}

TEST(Rhythms, RandomArrivalsAreLeftToTheFutex) {
  std::mt19937 random(1);
  std::exponential_distribution<double> interval(1 / 500e3);
  ring::Rhythm rhythm;
  Clock::time_point now = simulated_start;
  int planned = 0;
  for (std::uint64_t block = 0; block < 5000; ++block) {
    rhythm.observe(block, now += Duration(std::llround(interval(random))));
    planned += int{rhythm.plan().has_value()};
  }
  EXPECT_LT(planned, 25);
}

TEST(Rhythms, TheLeadSettlesJustAboveTheTimersUsualLateness) {
  std::mt19937 random(1);
  for (const double usual : {8e3, 60e3, 200e3}) {
    std::normal_distribution<double> lateness(usual, usual / 10);
    ring::Rhythm rhythm = after_a_steady_beat(669us);
    for (int sleep = 0; sleep < 3000; ++sleep) {
      rhythm.learn(lateness(random) < static_cast<double>(rhythm.lead().count()));
    }
    EXPECT_NEAR(static_cast<double>(rhythm.lead().count()), usual * 1.15, usual * 0.15);
  }
}

}  // namespace
}  // namespace ringside::test
