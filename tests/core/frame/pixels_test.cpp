#include "core/frame/pixels.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <set>

#include "tests/support/scratch.hpp"

namespace ringside::frame {
namespace {

using Samples = std::vector<std::uint16_t>;
using Octets = std::vector<std::uint8_t>;

/// Checks both directions. The bytes are worked out by hand from the standards' bit diagrams.
void expect_layout(const ImageLayout& image, const Octets& stored, const Samples& samples) {
  ASSERT_EQ(image.size(), stored.size());
  Samples unpacked(samples.size());
  unpack(image, std::as_bytes(std::span(stored)), std::as_writable_bytes(std::span(unpacked)));
  EXPECT_EQ(unpacked, samples);
  Octets packed(stored.size(), 0xEE);
  pack(image, std::as_bytes(std::span(samples)), std::as_writable_bytes(std::span(packed)));
  EXPECT_EQ(packed, stored);
}

TEST(Pixels, Mono12pIsAStreamOfBitsLowestFirst) {
  expect_layout({3, 1, PixelFormat::mono12p}, {0xBC, 0x3A, 0x12, 0xEF, 0x0D},
                {0xABC, 0x123, 0xDEF});
}

TEST(Pixels, Mono12PackedKeepsTheLowNibblesInTheMiddleByte) {
  expect_layout({3, 1, PixelFormat::mono12_packed}, {0xAB, 0x3C, 0x12, 0xDE, 0x0F},
                {0xABC, 0x123, 0xDEF});
}

TEST(Pixels, Mono10pHasFourPixelsInFiveBytes) {
  expect_layout({5, 1, PixelFormat::mono10p}, {0xFF, 0x07, 0x00, 0x60, 0x55, 0xAA, 0x02},
                {0x3FF, 0x001, 0x200, 0x155, 0x2AA});
}

TEST(Pixels, Mono10PackedHasTwoPixelsInThreeBytes) {
  expect_layout({3, 1, PixelFormat::mono10_packed}, {0xFF, 0x12, 0x55, 0x80, 0x03},
                {0x3FE, 0x155, 0x203});
}

TEST(Pixels, Mono14pHasFourPixelsInSevenBytes) {
  expect_layout({3, 1, PixelFormat::mono14p}, {0xFF, 0x7F, 0x00, 0x00, 0x00, 0x02},
                {0x3FFF, 0x0001, 0x2000});
}

TEST(Pixels, WithoutPaddingARowMayStartInsideAByte) {
  expect_layout({1, 2, PixelFormat::mono12p}, {0xBC, 0x3A, 0x12}, {0xABC, 0x123});
  expect_layout({1, 2, PixelFormat::bayer_rg12_packed}, {0xAB, 0x3C, 0x12}, {0xABC, 0x123});
}

TEST(Pixels, WithAStrideEachRowStartsAfresh) {
  expect_layout({1, 2, PixelFormat::mono12p, 2}, {0xBC, 0x0A, 0x23, 0x01}, {0xABC, 0x123});
  expect_layout({1, 2, PixelFormat::mono12_packed, 3}, {0xAB, 0x0C, 0, 0x12, 0x03, 0},
                {0xABC, 0x123});
  expect_layout({1, 2, PixelFormat::mono14, 4}, {0x34, 0x12, 0, 0, 0xFF, 0x3F, 0, 0},
                {0x1234, 0x3FFF});
}

TEST(Pixels, BlueFirstBecomesRedFirst) {
  expect_layout({1, 1, PixelFormat::bgr12}, {1, 0, 2, 0, 3, 1}, {0x103, 2, 1});
  const Octets stored{1, 2, 3, 4, 5, 6, 7, 8};
  Octets array(8);
  unpack({2, 1, PixelFormat::bgra8}, std::as_bytes(std::span(stored)),
         std::as_writable_bytes(std::span(array)));
  EXPECT_EQ(array, (Octets{3, 2, 1, 4, 7, 6, 5, 8}));
}

TEST(Pixels, EveryFormatHasOneNameAndACodeThatAgreesWithItsSamples) {
  std::set<PixelFormat> codes;
  for (const FormatTraits& traits : all_formats()) {
    EXPECT_TRUE(codes.insert(traits.format).second) << traits.name;
    EXPECT_EQ(pixel_format_named(traits.name), traits.format);
    std::size_t bits = 8 * sample_bytes(traits.sample) * traits.channels;
    if (traits.packing != Packing::none)
      bits = traits.packing == Packing::gige_pairs ? 12 : traits.depth;
    EXPECT_EQ(bits_per_pixel(traits.format), bits) << traits.name;
  }
  EXPECT_EQ(pixel_format_named("rgbA8"), PixelFormat::rgba8);
  EXPECT_EQ(pixel_format_named("Mono"), std::nullopt);
}

TEST(Pixels, PlainFormatsUseAllTheirBits) {
  EXPECT_EQ(format_for(Sample::u16, 1), PixelFormat::mono16);
  EXPECT_EQ(format_for(Sample::u16, 3), PixelFormat::rgb16);
  EXPECT_EQ(format_for(Sample::u8, 4), PixelFormat::rgba8);
  EXPECT_EQ(format_for(Sample::u8, 2), std::nullopt);
  EXPECT_TRUE(is_unpacked({4, 2, PixelFormat::mono12, 8}));
  EXPECT_FALSE(is_unpacked({4, 2, PixelFormat::mono12, 10}));
  EXPECT_FALSE(is_unpacked({1, 1, PixelFormat::mono12p}));
  EXPECT_FALSE(is_unpacked({4, 2, PixelFormat::bgr8}));
}

TEST(Pixels, TooLittleMemoryIsRefusedRatherThanOverrun) {
  std::vector<std::byte> three(3);
  std::vector<std::byte> four(4);
  EXPECT_THAT(test::error_of([&] { unpack({2, 2}, three, four); }),
              testing::HasSubstr("does not fit"));
  EXPECT_THAT(test::error_of([&] { unpack({2, 2}, four, three); }),
              testing::HasSubstr("does not fit"));
}

}  // namespace
}  // namespace ringside::frame
