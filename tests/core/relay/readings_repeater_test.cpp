#include "core/relay/readings_repeater.hpp"

#include <gmock/gmock.h>

#include "core/os/liveness.hpp"
#include "core/ring/access.hpp"
#include "core/ring/region.hpp"
#include "core/status/latest_readings.hpp"
#include "tests/support/scratch.hpp"

namespace ringside::relay {
namespace {

TEST(ReadingsRepeater, TakesUpATableThatWasRefusedWhileAnotherHadTheLock) {
  const test::RingName name;
  FrameProducer frames = FrameProducer::create(name, {.image = {4, 2}}, {.slots = 8});
  const ring::Observer ring = ring::observer_of(frames.ring());
  std::vector<std::string> alarms;
  ReadingsRepeater repeater(frames.ring(), "",
                            [&](const std::string& text) { alarms.push_back(text); });
  repeater.describe(1, {.measurer = "sync", .readings = {{"peak", "K"}}});
  std::uint64_t upstream = 0;
  const auto has_repeated = [&] {
    frames.claim()->commit({.id = upstream});
    repeater.published(upstream, {.id = upstream});
    repeater.add(1, upstream++, 0, std::array{7.0});
    return !status::LatestReadings::of(ring).values.empty();
  };

  const os::ByteLock paused(ring.region()->file());
  ASSERT_TRUE(paused.try_lock(ring::layout::table_lock_byte));
  EXPECT_FALSE(has_repeated());
  EXPECT_FALSE(has_repeated());
  paused.unlock();
  ASSERT_TRUE(test::eventually(has_repeated));
  EXPECT_EQ(status::LatestReadings::of(ring).values.at(0).value, 7);
  EXPECT_THAT(alarms, testing::ElementsAre(testing::HasSubstr("a paused process")));
}

}  // namespace
}  // namespace ringside::relay
