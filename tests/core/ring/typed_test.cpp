#include "ringside/typed.hpp"

#include "tests/core/ring/ring_test.hpp"

namespace ringside::test {
namespace {

struct alignas(128) Probe {
  double volts;
  std::uint32_t channel;
};

using Typed = RingTest;

TEST_F(Typed, ValuesAreWrittenAndReadInPlace) {
  auto producer = TypedProducer<Probe>::create(name, "probe", {.slots = 2});
  auto consumer = TypedConsumer<Probe>::attach(name, "probe");
  auto claim = producer.claim();
  claim->value() = {.volts = 1.5, .channel = 3};
  claim->commit();
  ASSERT_EQ(producer.write({.volts = -2, .channel = 4}), Status::ok);
  EXPECT_EQ(producer.write({}, at_once), Status::full);
  producer.ring().finish();

  EXPECT_EQ(consumer.next()->value().volts, 1.5);
  auto second = consumer.next();
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&second->value()) % alignof(Probe), 0U);
  EXPECT_EQ(second->value().channel, 4U);
  EXPECT_EQ(consumer.next().status(), Status::ended);
}

TEST_F(Typed, AnotherNameSizeOrAlignmentIsRefused) {
  auto producer = TypedProducer<std::uint64_t>::create(name, "count");
  using Halves = std::array<std::uint32_t, 2>;
  EXPECT_THAT(error_of([&] { (void)TypedConsumer<std::uint64_t>::attach(name, "time"); }),
              HasSubstr(R"(carries "count")"));
  EXPECT_THAT(error_of([&] { (void)TypedConsumer<Probe>::attach(name, "count"); }),
              HasSubstr("128 bytes"));
  EXPECT_THAT(error_of([&] { (void)TypedConsumer<Halves>::attach(name, "count"); }),
              HasSubstr("aligned to 4"));
}

TEST_F(Typed, APartOfAValueIsNeverHandedOut) {
  auto producer = TypedProducer<Probe>::create(name, "probe");
  auto consumer = TypedConsumer<Probe>::attach(name, "probe");
  publish(producer.ring(), 1, 8);
  EXPECT_THAT(error_of([&] { (void)consumer.next(); }), HasSubstr("only whole values"));
}

}  // namespace
}  // namespace ringside::test
