#include "core/frame/pattern.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/frame/pixels.hpp"
#include "core/frame/slots.hpp"
#include "ringside/frame.hpp"

namespace ringside::frame {
namespace {

std::vector<std::byte> pattern_array(const ImageLayout& image, std::uint64_t id) {
  std::vector<std::byte> pixels(image.size(), std::byte{0xEE});
  const std::uint32_t sum = Pattern(image).fill(id, pixels);
  EXPECT_EQ(sum, checksum(pixels));
  std::vector<std::byte> array(unpacked_size(image));
  unpack(image, pixels, array);
  return array;
}

TEST(Pattern, PackingAndPaddingLeaveThePictureAsItIs) {
  for (const std::uint32_t width : {1U, 7U, 8U, 13U, 301U}) {
    const auto plain = pattern_array({width, 9, PixelFormat::mono12}, 77);
    EXPECT_EQ(pattern_array({width, 9, PixelFormat::mono12p}, 77), plain) << width;
    EXPECT_EQ(pattern_array({width, 9, PixelFormat::mono12_packed}, 77), plain) << width;
    EXPECT_EQ(pattern_array({width, 9, PixelFormat::mono12p, (2 * width) + 3}, 77), plain) << width;
    EXPECT_EQ(pattern_array({width, 9, PixelFormat::mono10p}, 77),
              pattern_array({width, 9, PixelFormat::mono10}, 77));
  }
  EXPECT_EQ(pattern_array({13, 9, PixelFormat::bgr8}, 5),
            pattern_array({13, 9, PixelFormat::rgb8}, 5));
}

TEST(Pattern, EveryFormatTellsItsOwnFrameFromOthers) {
  for (const FormatTraits& traits : all_formats()) {
    const Pattern pattern({11, 5, traits.format});
    std::vector<std::byte> pixels(pattern.image().size());
    pattern.fill(UINT64_MAX, pixels);
    EXPECT_TRUE(pattern.matches(UINT64_MAX, pixels)) << traits.name;
    EXPECT_FALSE(pattern.matches(UINT64_MAX - 1, pixels)) << traits.name;
    pixels.back() ^= std::byte{1};
    EXPECT_FALSE(pattern.matches(UINT64_MAX, pixels)) << traits.name;
  }
}

TEST(Pattern, NearlyEveryRowDiffersFromThatOfAFrameThatCouldOverwriteIt) {
  const ImageLayout image{64, 600};
  const auto first = pattern_array(image, 0);
  for (const std::uint64_t slots : {2U, 256U, 4096U, 8192U}) {
    const auto later = pattern_array(image, slots);
    int same = 0;
    for (std::size_t at = 0; at < first.size(); at += image.width) {
      same += std::equal(&first[at], &first[at] + image.width, &later[at]) ? 1 : 0;
    }
    EXPECT_LT(same, 10) << slots;
  }
}

TEST(DefaultSlots, HoldTwoSecondsWithinEveryLimit) {
  constexpr std::uint64_t plenty = std::uint64_t{64} << 30U;
  EXPECT_EQ(default_slots({40'064, 6815, {}, plenty}), 13'630U);
  EXPECT_EQ(default_slots({40'064, 0, {}, plenty}), 1024U);
  EXPECT_EQ(default_slots({40'064, 6815, 20, plenty}), 20U);
  EXPECT_EQ(default_slots({2'872'896, 247, {}, plenty}), 373U);
  EXPECT_EQ(default_slots({40'064, 6815, {}, std::uint64_t{64} << 20U}), 834U);
  EXPECT_EQ(default_slots({40'064, 0.1, 1, 0}), 2U);
}

}  // namespace
}  // namespace ringside::frame
