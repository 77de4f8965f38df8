#include "core/frame/pixels.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <set>

#include "tests/support/scratch.hpp"

namespace ringside::frame {
namespace {

using Samples = std::vector<std::uint16_t>;
using Octets = std::vector<std::uint8_t>;

/// Checks both directions.
void expect_layout(const ImageLayout& image, const Octets& stored, const Samples& samples) {
  ASSERT_EQ(image.size(), stored.size());
  Samples unpacked(samples.size());
  unpack(image, std::as_bytes(std::span(stored)), std::as_writable_bytes(std::span(unpacked)));
  EXPECT_EQ(unpacked, samples);
  Octets packed(stored.size(), 0xEE);
  pack(image, std::as_bytes(std::span(samples)), std::as_writable_bytes(std::span(packed)));
  EXPECT_EQ(packed, stored);
}

/// Bits `high` down to `low` of one pixel of a group.
struct Bits {
  int pixel;
  unsigned high;
  unsigned low;
};
constexpr Bits two_unused_bits{-1, 1, 0};

/// A group of pixels as its source draws it: byte 0 first, and each byte from its highest bit.
struct Diagram {
  PixelFormat format;
  std::size_t pixels;
  std::vector<std::vector<Bits>> bytes;

  /// As PFNC 2.4, section 6.7, has it: pixels that a group lacks are 0. Bytes at the end that hold
  /// nothing but those are left out.
  [[nodiscard]] Octets draw(std::span<const std::uint16_t> samples) const {
    Octets drawn;
    std::size_t used = 0;
    for (std::size_t first = 0; first < samples.size(); first += pixels) {
      for (const std::vector<Bits>& fields : bytes) {
        unsigned byte = 0;
        for (const auto& [pixel, high, low] : fields) {
          const bool present = pixel >= 0 && first + pixel < samples.size();
          const unsigned sample = present ? samples[first + pixel] : 0;
          const unsigned width = high - low + 1;
          byte = (byte << width) | ((sample >> low) & ((1U << width) - 1));
          if (present) used = drawn.size() + 1;
        }
        drawn.push_back(byte);
      }
    }
    drawn.resize(used);
    return drawn;
  }
};

/// Follows every bit of every pixel of two rows, with both kinds of padding of section 6.7.
void expect_diagram(const Diagram& diagram) {
  const unsigned depth = traits_of(diagram.format).depth;
  for (std::uint32_t width = 1; width <= (2 * diagram.pixels) + 1; ++width) {
    for (std::size_t bit = 0; bit < std::size_t{2} * width * depth; ++bit) {
      SCOPED_TRACE(testing::Message() << "width " << width << ", bit " << bit);
      Samples samples(std::size_t{2} * width);
      samples[bit / depth] = 1U << (bit % depth);
      expect_layout({width, 2, diagram.format}, diagram.draw(samples), samples);

      Octets rows = diagram.draw(std::span(samples).first(width));
      const auto stride = static_cast<std::uint32_t>(rows.size());
      for (const std::uint8_t byte : diagram.draw(std::span(samples).last(width))) {
        rows.push_back(byte);
      }
      expect_layout({width, 2, diagram.format, stride}, rows, samples);
      if (testing::Test::HasFailure()) return;
    }
  }
}

// The EMVA's Pixel Format Naming Convention (PFNC) 2.4, section 6.3.1, figure 6-9.
TEST(Pixels, Mono10pIsAsPfncDrawsIt) {
  expect_diagram({PixelFormat::mono10p,
                  4,
                  {{{0, 7, 0}},
                   {{1, 5, 0}, {0, 9, 8}},
                   {{2, 3, 0}, {1, 9, 6}},
                   {{3, 1, 0}, {2, 9, 4}},
                   {{3, 9, 2}}}});
}

// PFNC draws neither; these follow the four construction rules of section 6.3.1.
TEST(Pixels, Mono12pAndMono14pFollowPfncsRules) {
  expect_diagram({PixelFormat::mono12p, 2, {{{0, 7, 0}}, {{1, 3, 0}, {0, 11, 8}}, {{1, 11, 4}}}});
  expect_diagram({PixelFormat::mono14p,
                  4,
                  {{{0, 7, 0}},
                   {{1, 1, 0}, {0, 13, 8}},
                   {{1, 9, 2}},
                   {{2, 3, 0}, {1, 13, 10}},
                   {{2, 11, 4}},
                   {{3, 5, 0}, {2, 13, 12}},
                   {{3, 13, 6}}}});
}

// These two are GigE Vision's, and not PFNC's "grouped" formats of section 6.4, whose shared byte
// comes last. From SMARTEK's twentynine manual, section 5.7.3, and Basler's racer GigE manual
// (AW001183), section 9.2.3.
TEST(Pixels, Mono10PackedAndMono12PackedAreAsMakersDrawThem) {
  expect_diagram(
      {PixelFormat::mono10_packed,
       2,
       {{{0, 9, 2}}, {two_unused_bits, {1, 1, 0}, two_unused_bits, {0, 1, 0}}, {{1, 9, 2}}}});
  expect_diagram(
      {PixelFormat::mono12_packed, 2, {{{0, 11, 4}}, {{1, 3, 0}, {0, 3, 0}}, {{1, 11, 4}}}});
}

// PFNC 2.4, section 6.1.1.
TEST(Pixels, UnpackedSamplesSitInTheLowBits) {
  expect_layout({1, 1, PixelFormat::mono10}, {0xAA, 0x02}, {0x2AA});
  expect_layout({1, 1, PixelFormat::mono12}, {0xBC, 0x0A}, {0xABC});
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

TEST(Pixels, WithAStrideEachRowStartsAfresh) {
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
