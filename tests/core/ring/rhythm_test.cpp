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

TEST(Rhythms, ABlockOutOfTurnMakesItListenUntilTheBeatHasHeldAgain) {
  ring::Rhythm rhythm = after_a_steady_beat(669us);
  EXPECT_TRUE(rhythm.plan().value().undisturbed);
  const auto observe = [&rhythm](std::int64_t block) {
    rhythm.observe(static_cast<std::uint64_t>(block), simulated_start + (block * 669us) - 400us);
  };
  for (std::int64_t block = 40; block < 200; ++block) observe(block);
  EXPECT_FALSE(rhythm.plan().value().undisturbed);
  for (std::int64_t block = 200; block < 400; ++block) observe(block);
  EXPECT_TRUE(rhythm.plan().value().undisturbed);
  EXPECT_FALSE(after_a_steady_beat(33ms).plan().value().undisturbed);
}

struct SleepRecord {
  double in_time = 0;   ///< The share of sleeps.
  double spinning = 0;  ///< The share of the time.
};

/// After the first 100 sleeps, on a timer whose lateness has that median and a long tail.
SleepRecord sleep_through(Duration period, Duration usual_lateness, double spread) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> factor(0, spread);
  ring::Rhythm rhythm = after_a_steady_beat(period);
  constexpr int counted = 4000;
  SleepRecord record;
  for (int sleep = -100; sleep < counted; ++sleep) {
    const auto lateness = std::chrono::round<Duration>(usual_lateness * factor(random));
    const Duration spin = rhythm.lead() - lateness;
    rhythm.learn(lateness, spin > 0ns);
    if (sleep < 0 || spin <= 0ns) continue;
    record.in_time += 1.0 / counted;
    record.spinning += 1.0 * spin / period / counted;
  }
  return record;
}

TEST(Rhythms, OnASteadyTimerNearlyEverySleepEndsInTimeHoweverLateItIs) {
  for (const Duration usual : {8us, 60us, 200us}) {
    const SleepRecord record = sleep_through(669us, usual, 0.05);
    EXPECT_GT(record.in_time, 0.97);
    EXPECT_LT(record.spinning, 0.09);
  }
}

TEST(Rhythms, OnAnErraticTimerItGivesUpTheLastFewRatherThanTheCore) {
  const SleepRecord record = sleep_through(147us, 25us, 0.5);
  EXPECT_GT(record.in_time, 0.85);
  EXPECT_LT(record.spinning, 0.2);
}

TEST(Rhythms, ARivalForTheCoreDoesNotDriveTheLeadUp) {
  ring::Rhythm rhythm = after_a_steady_beat(669us);
  for (int sleep = 0; sleep < 1000; ++sleep) {
    // However early this one asks to be woken, the rival has the core for every other block.
    const bool first = sleep % 2 == 0;
    rhythm.learn(first ? Duration(5us) : rhythm.lead() + 5us, first);
  }
  EXPECT_LT(rhythm.lead(), 200us);
}

}  // namespace
}  // namespace ringside::test
