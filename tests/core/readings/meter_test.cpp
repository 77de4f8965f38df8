#include "core/readings/meter.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <numeric>
#include <random>

namespace ringside::readings {
namespace {

int pick(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

bool is_inside(const std::vector<Point>& corners, double x, double y) {
  bool inside = false;
  for (std::size_t at = 0; at < corners.size(); ++at) {
    const Point from = corners[at];
    const Point to = corners[(at + 1) % corners.size()];
    if ((from.y > y) != (to.y > y) && x < from.x + (y - from.y) * (to.x - from.x) / (to.y - from.y))
      inside = !inside;
  }
  return inside;
}

template <class T>
void holds_to_a_plain_loop(PixelFormat format) {
  const int width = pick(2, 90);
  const int height = pick(2, 40);
  std::mt19937 random(static_cast<unsigned>(pick(0, 1 << 20)));
  std::vector<T> pixels(static_cast<std::size_t>(width) * height);
  const bool is_saturated = pick(0, 3) == 0;
  for (T& each : pixels) each = static_cast<T>(is_saturated && random() % 50 != 0 ? ~0U : random());
  std::vector<Point> corners(static_cast<std::size_t>(pick(3, 9)));
  std::uniform_real_distribution<double> share(0, 1);
  for (Point& corner : corners)
    corner = {std::clamp((share(random) * 1.4) - 0.2, 0.0, 1.0) * width, share(random) * height};
  const bool despeckle = pick(0, 1) == 1;

  const auto at = [&](int x, int y) {
    return x < 0 || y < 0 || x >= width || y >= height ? 0.0 : pixels[(y * width) + x];
  };
  std::vector<double> inside;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (!is_inside(corners, x + 0.5, y + 0.5)) continue;
      const double around = std::max({at(x - 1, y), at(x + 1, y), at(x, y - 1), at(x, y + 1)});
      inside.push_back(despeckle ? std::min(at(x, y), around) : at(x, y));
    }
  }
  RC_PRE(!inside.empty());

  const Region region{.name = "a",
                      .shape = corners,
                      .quantities = {Quantity::min, Quantity::max, Quantity::sum},
                      .despeckle = despeckle};
  Meter meter({.regions = {region}}, {.image = {static_cast<std::uint32_t>(width),
                                                static_cast<std::uint32_t>(height), format}});
  std::vector<double> values(3);
  meter.measure(std::as_bytes(std::span(pixels)), values);
  const std::vector<double> plain{std::ranges::min(inside), std::ranges::max(inside),
                                  std::accumulate(inside.begin(), inside.end(), 0.0)};
  RC_ASSERT(values == plain);
}

TEST(Meter, TheFastPathEqualsAPlainLoop) {
  for (int round = 0; round < 3; ++round) {
    ASSERT_TRUE(rc::check([] { holds_to_a_plain_loop<std::uint8_t>(PixelFormat::mono8); }));
    ASSERT_TRUE(rc::check([] { holds_to_a_plain_loop<std::uint16_t>(PixelFormat::mono16); }));
  }
}

TEST(Meter, SumsDoNotOverflowOnALargeSaturatedPicture) {
  const std::vector<std::uint16_t> pixels(std::size_t{2048} * 1024, UINT16_MAX);
  for (const PixelFormat format : {PixelFormat::mono8, PixelFormat::mono16}) {
    const ImageLayout image{2048, 1024, format};
    Meter meter({.regions = {{.name = "a",
                              .shape = Roi{0, 0, 2048, 1024},
                              .quantities = {Quantity::mean}}}},
                {.image = image});
    double mean = 0;
    meter.measure(std::as_bytes(std::span(pixels)).first(image.size()), {&mean, 1});
    EXPECT_EQ(mean, format == PixelFormat::mono8 ? 255 : 65535);
  }
}

TEST(Meter, WarnsOfJustTheLimitsThatNoFrameCanTrip) {
  const auto warns = [](PixelFormat format, const Calibration& calibration,
                        const std::string& reading, bool above, double bound) {
    const Region region{
        .name = "a",
        .shape = Roi{0, 0, 2, 2},
        .quantities = {Quantity::max, Quantity::sum, Quantity::std, Quantity::x, Quantity::area},
        .threshold = 10};
    const PlacedLimit limit{{.reading = "a." + reading, .above = above, .value = bound}};
    const Meter meter({.calibrations = {calibration}, .regions = {region}, .limits = {limit}},
                      {.image = {2, 2, format}});
    return !meter.warnings().empty();
  };
  const auto image = [](std::vector<double> values) {
    return ImageInput{"", "", std::make_shared<GrayImage>(GrayImage{2, 2, std::move(values)})};
  };
  const auto table =
      std::make_shared<ConversionTable>(ConversionTable{{0, 100, 255, 1000}, {0, 900, 500, 2000}});
  struct Case {
    PixelFormat format;
    Calibration calibration;
    std::string reading;
    double least;
    double most;
  };
  using enum PixelFormat;
  for (const auto& [format, calibration, reading, least, most] :
       std::vector<Case>{{mono8, {}, "max", 0, 255},
                         {mono12p, {.gain = 0.5, .offset = 300}, "max", 300, 2347.5},
                         {mono8s, {.gain = -1}, "max", -127, 128},
                         {mono8, {.dark = image({5, 9, 5, 5})}, "max", -9, 250},
                         {mono8, {.flat = image({1, 3, 2, 2})}, "max", 0, 510},
                         {mono8, {.table = table}, "sum", 0, 3600},
                         {mono8, {}, "std", 0, 127.5},
                         {mono8, {.pixel_size = 2}, "area", 0, 16}}) {
    SCOPED_TRACE(testing::Message() << reading << " up to " << most);
    EXPECT_TRUE(warns(format, calibration, reading, true, most));
    EXPECT_FALSE(warns(format, calibration, reading, true, most - 0.5));
    EXPECT_TRUE(warns(format, calibration, reading, false, least));
    EXPECT_FALSE(warns(format, calibration, reading, false, least + 0.5));
  }
  EXPECT_FALSE(warns(mono32f, {.gain = 2}, "max", true, 1e30));
  EXPECT_FALSE(warns(mono8, {}, "x", true, 1e30));
}

}  // namespace
}  // namespace ringside::readings
