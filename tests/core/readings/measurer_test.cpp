#include <gtest/gtest.h>

#include <optional>

#include "core/ring/access.hpp"
#include "core/status/reading_tables.hpp"
#include "ringside/readings.hpp"
#include "tests/support/scratch.hpp"

namespace ringside {
namespace {

TEST(Measurer, OneThatIsDestroyedAfterItsConsumerLeavesItsSuccessorsTableOpen) {
  const test::RingName name;
  const Producer producer = Producer::create(name, {.slots = 8, .max_size = 64});
  std::optional<Consumer> first = Consumer::attach(name, {.name = "spot"});
  std::optional<Measurer> late = Measurer::create(*first, {{"peak"}});
  first.reset();
  const Consumer second = Consumer::attach(name, {.name = "spot"});
  const Measurer successor = Measurer::create(second, {{"peak"}});
  late.reset();

  status::ReadingTables tables(ring::observer_of(producer));
  tables.refresh();
  ASSERT_EQ(std::ranges::distance(tables), 1);
  EXPECT_TRUE(tables.begin()->live);
}

}  // namespace
}  // namespace ringside
