#include "ringside/cut.hpp"

#include <gmock/gmock.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "core/os/mapping.hpp"
#include "tests/support/scratch.hpp"

namespace ringside {
namespace {

using testing::HasSubstr;

StreamInfo three_planes() {
  return {.planes = {{"top", {.width = 7, .height = 3}},
                     {"side", {.width = 300, .height = 50, .format = PixelFormat::mono16}},
                     {"end", {.width = 5, .height = 5, .format = PixelFormat::mono12p}}}};
}

class Cuts : public testing::Test {
 protected:
  CutClaim filled_claim() {
    auto claim = producer.claim();
    for (std::size_t plane = 0; plane < 3; ++plane) {
      std::ranges::fill(claim->pixels(plane), static_cast<std::byte>(plane + 1));
    }
    return std::move(*claim);
  }

  test::RingName name;
  CutProducer producer = CutProducer::create(name, three_planes(), {.slots = 2});
  FrameConsumer consumer = FrameConsumer::attach(name);
};

TEST_F(Cuts, EachPlaneKeepsItsLayoutPixelsAndStamp) {
  const Clock::time_point when(Duration(5000));
  CutClaim claim = filled_claim();
  claim.stamp(1,
              {.id = 77, .camera_time = Duration(9), .host_time = when - Duration(40), .flags = 1});
  claim.commit({.id = 3, .host_time = when});

  auto frame = consumer.next();
  const FrameView cut = frame->view().value();
  EXPECT_TRUE(cut.checksum_matches());
  EXPECT_EQ(consumer.stream().planes, three_planes().planes);
  for (std::size_t index = 0; index < 3; ++index) {
    const FrameView plane = plane_of(consumer.stream(), cut, index).value();
    EXPECT_EQ(plane.image, three_planes().planes[index].image);
    EXPECT_THAT(std::vector(plane.pixels.begin(), plane.pixels.end()),
                testing::Each(static_cast<std::byte>(index + 1)));
    EXPECT_TRUE(plane.checksum_matches());
    EXPECT_EQ(plane.stamp.id, index == 1 ? 77 : 3);
    EXPECT_EQ(plane.stamp.host_time, index == 1 ? when - Duration(40) : when);
    EXPECT_EQ(plane.stamp.camera_time, Duration(index == 1 ? 9 : 0));
  }
  EXPECT_FALSE(plane_of(consumer.stream(), cut, 3));
}

TEST_F(Cuts, OneWrongPlaneFailsTheWholeCutButNotItsNeighbours) {
  CutClaim claim = filled_claim();
  claim.stamp(2, {});
  claim.pixels(2).back() ^= std::byte{1};
  claim.commit({});
  auto frame = consumer.next();
  const FrameView cut = frame->view().value();
  EXPECT_FALSE(cut.checksum_matches());
  EXPECT_TRUE(plane_of(consumer.stream(), cut, 1).value().checksum_matches());
  EXPECT_FALSE(plane_of(consumer.stream(), cut, 2).value().checksum_matches());
}

TEST_F(Cuts, ADamagedStampIsNotBelieved) {
  filled_claim().commit({});
  auto frame = consumer.next();
  FrameView cut = frame->view().value();
  std::vector<std::byte> copy(cut.pixels.begin(), cut.pixels.end());
  copy[64] ^= std::byte{1};
  cut.pixels = copy;
  EXPECT_TRUE(plane_of(consumer.stream(), cut, 0));
  EXPECT_FALSE(plane_of(consumer.stream(), cut, 1));
}

TEST_F(Cuts, ReadingOnePlaneTouchesNoOther) {
  filled_claim().commit({});
  auto frame = consumer.next();
  FrameView cut = frame->view().value();
  const std::size_t page = os::page_size();
  if (cut.pixels.size() < 3 * page) GTEST_SKIP() << "this machine's pages are too large";
  void* copy = ::mmap(nullptr, cut.pixels.size(), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::memcpy(copy, cut.pixels.data(), cut.pixels.size());
  cut.pixels = {static_cast<std::byte*>(copy), cut.pixels.size()};
  ASSERT_EQ(::mprotect(static_cast<std::byte*>(copy) + page, page, PROT_NONE), 0);  // Of plane 1.
  EXPECT_TRUE(plane_of(consumer.stream(), cut, 2).value().checksum_matches());
  ::munmap(copy, cut.pixels.size());
}

TEST_F(Cuts, AHalfFilledCutIsNeverSeenAndLeavesNoStampBehind) {
  filled_claim().stamp(0, {.id = 99});
  EXPECT_EQ(consumer.next(Duration{}).status(), Status::timeout);
  filled_claim().commit({.id = 1});
  auto frame = consumer.next();
  EXPECT_EQ(plane_of(consumer.stream(), frame->view().value(), 0).value().stamp.id, 1);
}

TEST_F(Cuts, MisuseIsNamed) {
  CutClaim claim = filled_claim();
  EXPECT_THAT(test::error_of([&] { claim.stamp(3, {}); }), HasSubstr("no plane 3"));
  claim.commit({});
  EXPECT_THAT(test::error_of([&] { claim.commit({}); }), HasSubstr("not open"));
  EXPECT_EQ(plane_named(producer.stream(), "side"), 1);
  EXPECT_THAT(test::error_of([&] { static_cast<void>(plane_named(producer.stream(), "x")); }),
              HasSubstr("top, side, end"));
}

TEST(CutPlanes, ThatCannotFormACutAreRefused) {
  const test::RingName name;
  const ImageLayout image{.width = 4, .height = 4};
  const auto refusal = [&](std::vector<PlaneInfo> planes) {
    return test::error_of(
        [&] { static_cast<void>(CutProducer::create(name, {.planes = std::move(planes)})); });
  };
  const ImageLayout huge{.width = 40'000, .height = 40'000};
  EXPECT_THAT(refusal({}), HasSubstr("0 streams"));
  EXPECT_THAT(refusal({{"a", image}, {"a", image}}), HasSubstr("two streams"));
  EXPECT_THAT(refusal({{"../a", image}}), HasSubstr("cannot name a stream"));
  EXPECT_THAT(refusal({{"a", huge}, {"b", huge}}), HasSubstr("too large"));
  EXPECT_THAT(
      test::error_of([&] {
        static_cast<void>(FrameProducer::create(name, {.image = image, .planes = {{"a", image}}}));
      }),
      HasSubstr("CutProducer"));
}

}  // namespace
}  // namespace ringside
