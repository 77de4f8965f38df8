#include "ui/live/models/renderer.hpp"

#include <cmath>
#include <numeric>

#include "core/frame/pixels.hpp"
#include "core/picture/saturation.hpp"
#include "tests/ui/support.hpp"
#include "ui/live/models/dark_frame.hpp"
#include "ui/shared/models/wording.hpp"
#include "ui/shared/models/write_file.hpp"

namespace ringside::ui {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint16_t>;
using testing::ElementsAre;

TEST(Renderer, ShowsEveryPixelFormatDarkWhereItIsLowAndBrightWhereItIsHigh) {
  for (const frame::FormatTraits& traits : frame::all_formats()) {
    for (const int shrink : {1, 3}) {
      // 0x41 in every byte is a modest positive value in every plain format, floats too.
      const ImageLayout image{24, 24, traits.format};
      Bytes pixels(image.size());
      std::fill(pixels.begin() + (std::ssize(pixels) / 2), pixels.end(),
                traits.packing == frame::Packing::none ? 0x41 : 0xFF);
      const Picture picture = render(capture_of(image, pixels), {.shrink = shrink});
      ASSERT_EQ(picture.image.size(), QSize(24, 24) / shrink) << traits.name;
      EXPECT_EQ(qGray(picture.image.pixel(4, 1)), 0) << traits.name;
      EXPECT_GT(qGray(picture.image.pixel(4, 21 / shrink)), 50) << traits.name;
    }
  }
}

TEST(Renderer, EachBayerOrderPutsRedWhereItsNameSays) {
  for (const auto& [format, red] : {std::pair{PixelFormat::bayer_rg8, QPoint(0, 0)},
                                    {PixelFormat::bayer_gr8, {1, 0}},
                                    {PixelFormat::bayer_gb8, {0, 1}},
                                    {PixelFormat::bayer_bg8, {1, 1}}}) {
    Bytes pixels;
    for (int at = 0; at < 64; ++at) pixels.push_back(QPoint(at % 2, at / 8 % 2) == red ? 255 : 0);
    EXPECT_EQ(render(capture_of({8, 8, format}, pixels), {.levels = Levels()}).image.pixel(4, 4),
              qRgb(255, 0, 0))
        << to_string(format);
  }
}

TEST(Renderer, TheHistogramOfANarrowDeepBandFillsItsAxisAndHoldsStill) {
  const auto band_from = [](int low) {
    Words pixels(1024);
    std::iota(pixels.begin(), pixels.end(), low);
    return capture_of({32, 32, PixelFormat::mono16}, pixels);
  };
  const Levels axis = render(band_from(20'000), {}).spread->axis;
  EXPECT_LE(axis.high - axis.low, 2048);
  const Levels later = render(band_from(20'400), {}, {}, axis).spread->axis;
  EXPECT_EQ(std::pair(later.low, later.high), std::pair(axis.low, axis.high));
  EXPECT_GT(render(band_from(40'000), {}, {}, axis).spread->axis.low, 39'000);
}

TEST(Renderer, BgrShowsInItsTrueColours) {
  const auto frame = capture_of({1, 1, PixelFormat::bgra8}, Bytes{10, 20, 30, 0});
  EXPECT_EQ(render(frame, {.levels = Levels()}).image.pixel(0, 0), qRgb(30, 20, 10));
}

TEST(Renderer, ManualContrastAndColourMapsSpanTheLevels) {
  const auto frame = capture_of({3, 1, PixelFormat::mono12}, Words{900, 1200, 3000});
  const Levels levels{.low = 1000, .high = 2000};
  const QImage gray = render(frame, {.levels = levels}).image;
  EXPECT_THAT((std::array{qRed(gray.pixel(0, 0)), qRed(gray.pixel(1, 0)), qRed(gray.pixel(2, 0))}),
              ElementsAre(0, 51, 255));
  const QImage viridis = render(frame, {.levels = levels, .colour_map = "viridis"}).image;
  EXPECT_EQ(viridis.pixel(0, 0), 0xFF440154);
  EXPECT_EQ(viridis.pixel(2, 0), 0xFFFDE725);
}

TEST(Renderer, ValuesKeepTheirSignAndTheirSize) {
  const auto is = [](const std::shared_ptr<const Capture>& frame, double value) {
    EXPECT_THAT(frame->values_at({0, 0}), ElementsAre(value));
    EXPECT_THAT(render(frame, {.line = QLine()}).line, ElementsAre(value));
    EXPECT_THAT(frame->values_at({1, 0}), ElementsAre());
  };
  is(capture_of({1, 1, PixelFormat::mono8s}, std::vector<std::int8_t>{-100}), -100);
  is(capture_of({1, 1, PixelFormat::mono32u}, std::vector<std::uint32_t>{4'000'000'000}), 4e9);
  is(capture_of({1, 1, PixelFormat::mono32f}, std::vector{-0.25F}), -0.25);
}

TEST(Renderer, NotANumberAndInfinityDoNotSpoilContrastOrStatistics) {
  const auto frame =
      capture_of({4, 1, PixelFormat::mono32f}, std::vector<float>{NAN, 1, 3, INFINITY});
  const Picture picture = render(frame, {.region = {0, 0, 4, 1}});
  EXPECT_EQ(picture.levels, (Levels{1, 3}));
  EXPECT_EQ(picture.region.value_or(readings::Statistics()).mean, 2);
}

TEST(Renderer, OneSaturatedPixelShowsInAShrunkPicture) {
  Words pixels(std::size_t{64} * 64, 100);
  pixels[(21 * 64) + 42] = 4095;
  const Picture picture = render(capture_of({64, 64, PixelFormat::mono12}, pixels),
                                 {.mark_saturation = true, .shrink = 8});
  EXPECT_EQ(picture.image.pixel(5, 2), picture::saturation_colour);
  EXPECT_NE(picture.image.pixel(4, 2), picture::saturation_colour);
  EXPECT_EQ(picture.spread->saturated, 1.0 / 4096);
}

TEST(Renderer, MeasuresARegionClippedToTheFrameAndALine) {
  const auto frame = capture_of({3, 2, PixelFormat::mono8}, Bytes{9, 2, 4, 9, 6, 8});
  const Picture picture = render(frame, {.region = {1, 0, 50, 50}, .line = QLine(2, 1, 0, 1)});
  const readings::Statistics region = picture.region.value_or(readings::Statistics());
  EXPECT_THAT((std::array{region.mean, region.min, region.max}), ElementsAre(5, 2, 8));
  EXPECT_DOUBLE_EQ(region.deviation, std::sqrt(5));
  EXPECT_THAT(picture.line, ElementsAre(8, 6, 9));
}

TEST(DarkFrame, IsSubtractedAndItsHotPixelsMaskedOnScreenOnly) {
  const ImageLayout image{4, 1, PixelFormat::mono8};
  const auto dark = std::make_shared<const DarkFrame>(
      average({capture_of(image, Bytes{9, 9, 200, 9}), capture_of(image, Bytes{11, 11, 200, 11})}));
  EXPECT_THAT(hot_pixels_of(*dark), ElementsAre(profile::PixelPosition{2, 0}));

  const auto frame = capture_of(image, Bytes{5, 60, 255, 70});
  const Look look{.line = QLine(0, 0, 3, 0), .dark = dark, .hot_pixels = hot_pixels_of(*dark)};
  EXPECT_THAT(render(frame, look).line, ElementsAre(0, 50, 50, 60));
  EXPECT_THAT(frame->values_at({2, 0}), ElementsAre(255));
}

TEST(DarkFrame, OneOfAnotherSizeIsPassedOver) {
  const Look look{.line = QLine(),
                  .dark = std::make_shared<const DarkFrame>(DarkFrame{{2, 1}, 1, {5, 5}}),
                  .hot_pixels = {{7, 7}}};
  EXPECT_THAT(render(capture_of({1, 1, PixelFormat::mono8}, Bytes{8}), look).line, ElementsAre(8));
}

TEST(DarkFrame, IsStoredBottomRowFirstAndRefusedWhenCutOff) {
  const test::ScratchFolder folder;
  const QString path = path_text(folder / "dark.pfm");
  const QByteArray bytes = to_pfm({.size = {1, 2}, .values = {1, 2}});
  EXPECT_EQ(bytes, "Pf\n1 2\n-1.0\n" + QByteArray::fromHex("000000400000803f"));
  write_file(path, bytes);
  EXPECT_THAT(load_dark_frame(path).values, ElementsAre(1, 2));
  write_file(path, bytes.chopped(1));
  EXPECT_THAT(test::error_of([&] { static_cast<void>(load_dark_frame(path)); }),
              testing::HasSubstr("take a new one"));
}

}  // namespace
}  // namespace ringside::ui
