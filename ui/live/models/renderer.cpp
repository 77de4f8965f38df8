#include "ui/live/models/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/picture/palettes.hpp"
#include "core/picture/saturation.hpp"

namespace ringside::ui {
namespace {

using readings::Samples;

const picture::Palette& palette_named(const QString& name) {
  // OpenCV's threads would spin on the cores that the grabber needs.
  [[maybe_unused]] static const bool single_threaded = (cv::setNumThreads(0), true);
  return picture::palette_of(picture::colour_map_named(name.toStdString()));
}

/// Subtracts the dark frame, and gives each hot pixel the value of a neighbour of its colour.
Samples corrected(const Samples& raw, QSize size, const Look& look, std::vector<std::byte>& room) {
  const std::size_t pixel = frame::sample_bytes(raw.traits->sample) * raw.channels();
  if (look.dark && look.dark->size == size && look.dark->values.size() == raw.size()) {
    static_cast<void>(less_dark(raw, look.dark->values, room));
  } else if (look.hot_pixels.empty()) {
    return raw;
  } else {
    room.assign(raw.data, raw.data + (raw.width * raw.height * pixel));
  }
  const std::size_t distance = raw.traits->colour >= frame::Colour::bayer_gr ? 2 : 1;
  for (const profile::PixelPosition& hot : look.hot_pixels) {
    const std::size_t from = hot.x >= distance ? hot.x - distance : hot.x + distance;
    if (hot.x >= raw.width || hot.y >= raw.height || from >= raw.width) continue;
    std::byte* const row = &room[hot.y * raw.width * pixel];
    std::memcpy(row + (hot.x * pixel), row + (from * pixel), pixel);
  }
  return {raw.width, raw.height, raw.traits, room.data()};
}

/// The black between the streams of a cut does not count.
Spread spread_of(const Samples& raw, const Samples& shown, const std::vector<Tile>& tiles,
                 Levels before) {
  const std::optional<double> ceiling = picture::ceiling_of(*raw.traits);
  double samples = 0;
  std::vector<double> values;
  for (const Tile& tile : tiles) {
    samples += static_cast<double>(raw.channels()) * tile.place.width() * tile.place.height();
    picture::gather_values(shown, roi_of(tile.place), values);
  }
  Spread spread{.bulk = picture::automatic_levels(values, *raw.traits)};
  if (ceiling) spread.saturated = static_cast<double>(picture::count_saturated(raw)) / samples;
  if (values.empty()) return spread;

  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  spread.axis = {.low = *least, .high = *most > *least ? *most : *least + 1};
  if (ceiling) {
    // Whole steps of a power of two, so that the axis holds still while the picture moves, and a
    // narrow band of deep pixels still fills it.
    const double step = std::exp2(std::ceil(std::log2(std::max(256.0, (*most + 1 - *least) / 2))));
    spread.axis = {.low = std::floor(*least / step) * step,
                   .high = std::min(*ceiling + 1, std::ceil((*most + 1) / step) * step)};
    const bool still_fits = before.low <= spread.axis.low && before.high >= spread.axis.high &&
                            before.high <= *ceiling + 1 &&
                            before.high - before.low <= 4 * (spread.axis.high - spread.axis.low);
    if (still_fits) spread.axis = before;
  }
  const double per_bin = Spread::bins / (spread.axis.high - spread.axis.low);
  for (const double value : values) {
    const double bin = (value - spread.axis.low) * per_bin;
    ++spread.histogram[bin < Spread::bins ? static_cast<std::size_t>(bin) : Spread::bins - 1];
  }
  return spread;
}

std::vector<double> values_along(const Samples& samples, const QRect& whole, const QLine& line) {
  std::vector<double> values;
  const int steps = static_cast<int>(std::lround(std::hypot(line.dx(), line.dy())));
  for (int step = 0; step <= steps; ++step) {
    const QPoint at = QLineF(line).pointAt(steps == 0 ? 0 : 1.0 * step / steps).toPoint();
    if (whole.contains(at)) values.push_back(samples.gray_at(at.x(), at.y()));
  }
  return values;
}

}  // namespace

Picture render(std::shared_ptr<const Capture> frame, const Look& look,
               std::shared_ptr<const Spread> spread, Levels axis_before) {
  std::vector<std::byte> raw_room;
  std::vector<std::byte> shown_room;
  const QRect whole({}, frame->size());
  const Samples raw = frame->view(raw_room);
  const Samples shown = corrected(raw, whole.size(), look, shown_room);
  if (!spread) spread = std::make_shared<Spread>(spread_of(raw, shown, frame->tiles, axis_before));

  const int shrink = std::clamp(look.shrink, 1, std::min(whole.width(), whole.height()));
  Picture made{.frame = std::move(frame),
               .image = {whole.width() / shrink, whole.height() / shrink, QImage::Format_RGB32},
               .shrink = shrink,
               .levels = look.levels.value_or(spread->bulk),
               .spread = std::move(spread)};
  if (made.image.isNull()) throw std::bad_alloc();
  if (const QRect region = look.region & whole; !region.isEmpty()) {
    made.region = statistics_of(shown, roi_of(region));
  }
  if (look.line) made.line = values_along(shown, whole, *look.line);

  auto* const out = reinterpret_cast<picture::Rgb*>(made.image.bits());
  const picture::Style style{made.levels, &palette_named(look.colour_map),
                             static_cast<std::size_t>(shrink), look.gamma};
  picture::paint(shown, style, out, made.image.width());
  if (look.mark_saturation) picture::mark_saturated(raw, style.shrink, out, made.image.width());
  return made;
}

std::vector<double> values_along(const Capture& frame, const Look& look) {
  std::vector<std::byte> raw_room;
  std::vector<std::byte> shown_room;
  if (!look.line) return {};
  return values_along(corrected(frame.view(raw_room), frame.size(), look, shown_room),
                      {{}, frame.size()}, *look.line);
}

QImage colour_bar(const QString& colour_map) {
  return {reinterpret_cast<const uchar*>(palette_named(colour_map).data()), 256, 1,
          QImage::Format_RGB32};
}

DarkFrame average(const std::vector<std::shared_ptr<const Capture>>& frames) {
  std::vector<std::byte> room;
  const Samples first = frames.front()->view(room);
  std::vector<double> sums(first.size());
  for (const auto& frame : frames) {
    frame->view(room).visit([&sums](const auto* sample) {
      for (double& sum : sums) sum += *sample++;
    });
  }
  for (double& sum : sums) sum /= static_cast<double>(frames.size());
  return {frames.front()->size(), static_cast<int>(first.channels()), {sums.begin(), sums.end()}};
}

}  // namespace ringside::ui
