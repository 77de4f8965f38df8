#pragma once

#include <QByteArray>
#include <QImage>
#include <QLine>
#include <QStringList>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/picture/levels.hpp"
#include "core/profile/profile.hpp"
#include "core/readings/statistics.hpp"
#include "ringside/image.hpp"
#include "ringside/types.hpp"

namespace ringside::ui {

/// Where one stream lies in a picture. A plain frame is one tile, with no name.
struct Tile {
  QString name;
  QRect place;
  PixelFormat format = PixelFormat::mono8;
};

/// At least one pixel.
[[nodiscard]] Roi roi_of(const QRect& place);

/// "200×200 Mono8".
[[nodiscard]] QString image_text(const ImageLayout& image);
/// The same for a plain frame; for a cut, "2 streams of 200×200 Mono8", or each one's size.
[[nodiscard]] QString image_text(const std::vector<Tile>& tiles);

/// The console's own copy of a frame, known to be whole.
struct Capture {
  ImageLayout image;
  QByteArray samples;  ///< As `frame::unpack` writes them.
  std::vector<Tile> tiles;
  std::uint64_t id = 0;
  std::uint64_t position = 0;  ///< Its sequence in a ring, or its index in a recording.
  Clock::time_point acquired{};
  std::optional<double> shot_time;  ///< In a recording, seconds since time zero.
  bool corrupt = false;             ///< It fails its checksum.

  [[nodiscard]] static Capture of(const ImageLayout& image, std::span<const std::byte> pixels);

  [[nodiscard]] QSize size() const {
    return {static_cast<int>(image.width), static_cast<int>(image.height)};
  }
  [[nodiscard]] readings::Samples view(std::vector<std::byte>& room) const {
    return readings::Samples::of_unpacked(
        image, reinterpret_cast<const std::byte*>(samples.constData()), room);
  }
  /// The values as recorded, one for each channel; none outside the frame.
  [[nodiscard]] std::vector<double> values_at(QPoint pixel) const;
};

/// What the sensor gives with no light: a mean of several frames.
struct DarkFrame {
  QSize size;
  int channels = 1;  ///< 1 or 3.
  std::vector<float> values;
};

using picture::Levels;

/// How to turn a frame into a picture. Places are in the frame as recorded.
struct Look {
  std::optional<Levels> levels{};  ///< Nothing for automatic contrast.
  QString colour_map = "gray";
  double gamma = 1;
  bool mark_saturation = false;
  int shrink = 1;  ///< So many pixels of the frame, each way, make one of the picture.
  QRect region{};
  std::optional<QLine> line{};
  std::shared_ptr<const DarkFrame> dark{};
  std::vector<profile::PixelPosition> hot_pixels{};
};

/// How a frame's values are spread. Large frames are sampled.
struct Spread {
  static constexpr std::size_t bins = 256;
  std::array<std::uint32_t, bins> histogram{};
  Levels axis;                      ///< What the histogram covers.
  Levels bulk;                      ///< All but the darkest and brightest thousandth.
  std::optional<double> saturated;  ///< The share of all samples, if the format has a ceiling.
};

struct Picture {
  std::shared_ptr<const Capture> frame;
  QImage image;
  int shrink = 1;
  Levels levels;
  std::shared_ptr<const Spread> spread;
  std::optional<readings::Statistics> region;
  std::vector<double> line;  ///< A value for each pixel's length along it.
};

}  // namespace ringside::ui
