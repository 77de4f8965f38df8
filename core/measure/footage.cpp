#include "core/measure/footage.hpp"

#include <memory>

#include "core/base/units.hpp"
#include "core/recording/reader.hpp"
#include "core/recording/shot_folder.hpp"

namespace ringside::measure {
namespace {

Footage recorded_footage(const std::filesystem::path& path, const files::ClipOptions& options) {
  const auto reader = std::make_shared<const recording::Reader>(path);
  if (!reader->verdict().complete() && options.on_warning) {
    options.on_warning("the recording is " + reader->verdict().describe());
  }
  const auto read = [reader](std::uint64_t first, std::span<std::byte> pixels) {
    const auto records =
        reader->frames(first, pixels.size() / reader->manifest().stream.image.size());
    const std::vector<recording::Integrity> states = reader->read(records, pixels);
    std::vector<FootageFrame> frames;
    for (const recording::FrameRecord& record : records) {
      const bool sound = states[frames.size()] == recording::Integrity::intact;
      frames.push_back(record.known ? FootageFrame{record.index, record.stamp.id, record.utc,
                                                   record.shot_time, sound}
                                    : FootageFrame{record.index});
    }
    return frames;
  };
  return {reader->manifest().stream, reader->frame_count(), true, read};
}

Footage filed_footage(const std::shared_ptr<files::Clip>& clip) {
  const files::ClipInfo& info = clip->info();
  auto read = [clip, zero = info.trigger](std::uint64_t index,
                                          std::span<std::byte> pixels) mutable {
    const std::size_t size = clip->info().image.size();
    const double rate_hz = clip->info().rate_hz;
    std::vector<FootageFrame> frames;
    for (; !pixels.empty(); pixels = pixels.subspan(size), ++index) {
      files::ClipFrame frame = clip->read(index, pixels.first(size));
      if (!frame.time && rate_hz > 0)
        frame.time = from_seconds(static_cast<double>(index) / rate_hz);
      if (!zero) zero = frame.time;
      frames.push_back({.index = index,
                        .id = index,
                        .shot_time = frame.time ? std::optional(*frame.time - *zero) : std::nullopt,
                        .sound = !frame.damaged});
    }
    return frames;
  };
  return {{.image = info.image, .details = info.details}, info.frames, false, read};
}

}  // namespace

Footage Footage::open(const std::filesystem::path& path, const files::ClipOptions& options) {
  // The reader refuses a shot's folder, and says which to give.
  std::error_code ignored;
  const bool is_shot =
      std::filesystem::is_directory(path, ignored) && !recording::cameras_of_shot(path).empty();
  if (is_shot || recording::is_recording(path)) return recorded_footage(path, options);
  return filed_footage(files::open_clip(path, options));
}

}  // namespace ringside::measure
