#include "ui/live/models/picture.hpp"

#include "core/frame/pixels.hpp"
#include "ui/shared/models/wording.hpp"

namespace ringside::ui {

Roi roi_of(const QRect& place) {
  const auto whole = [](int value) { return static_cast<std::uint32_t>(value); };
  return {whole(place.x()), whole(place.y()), whole(std::max(1, place.width())),
          whole(std::max(1, place.height()))};
}

QString image_text(const ImageLayout& image) {
  return QString("%1×%2 ").arg(image.width).arg(image.height) + qt_text(to_string(image.format));
}

QString image_text(const std::vector<Tile>& tiles) {
  QStringList each;
  for (const Tile& tile : tiles) {
    each << image_text({.width = static_cast<std::uint32_t>(tile.place.width()),
                        .height = static_cast<std::uint32_t>(tile.place.height()),
                        .format = tile.format});
  }
  if (tiles.size() < 2) return each.value(0);
  const QString streams = count_text(tiles.size()) + " streams";
  return each.count(each.front()) == each.size() ? streams + " of " + each.front()
                                                 : streams + ": " + each.join(", ");
}

Capture Capture::of(const ImageLayout& image, std::span<const std::byte> pixels) {
  const std::size_t size = frame::unpacked_size(image);
  Capture capture{.image = image, .samples = {static_cast<qsizetype>(size), Qt::Uninitialized}};
  capture.tiles = {{.place = {{}, capture.size()}, .format = image.format}};
  frame::unpack(image, pixels, std::as_writable_bytes(std::span(capture.samples.data(), size)));
  return capture;
}

std::vector<double> Capture::values_at(QPoint pixel) const {
  if (!QRect({}, size()).contains(pixel)) return {};
  const frame::FormatTraits& traits = frame::traits_of(image.format);
  const readings::Samples all{.traits = &traits,
                              .data = reinterpret_cast<const std::byte*>(samples.constData())};
  return all.visit([&](const auto* first) {
    first += ((std::ptrdiff_t{pixel.y()} * image.width) + pixel.x()) * traits.channels;
    return std::vector<double>(first, first + traits.channels);
  });
}

}  // namespace ringside::ui
