#pragma once

#include <fstream>
#include <functional>
#include <iterator>
#include <vector>

#include "core/recording/reader.hpp"
#include "core/recording/writer.hpp"
#include "tests/support/blocks.hpp"

// Small recordings whose every byte follows from a frame's id, and a disk that misbehaves to order.
namespace ringside::test {

inline constexpr ImageLayout sample_image{10, 5, PixelFormat::mono8};

inline std::vector<std::byte> sample_pixels(std::uint64_t id, const ImageLayout& image) {
  std::vector<std::byte> pixels(image.size(), std::byte(1 + (id % 255)));
  pixels[0] = std::byte(1 + (id / 255 % 255));
  return pixels;
}

/// Frame `id` is taken at 1 s + `id` ms.
inline Clock::time_point sample_time(std::uint64_t id) {
  return Clock::time_point(std::chrono::milliseconds(1000 + id));
}

inline void add_sample(recording::Writer& writer, std::uint64_t id,
                       const ImageLayout& image = sample_image) {
  const auto pixels = sample_pixels(id, image);
  writer.add_frame(id, {.stamp = {.id = id, .host_time = sample_time(id)},
                        .checksum = checksum(pixels),
                        .pixels = pixels});
}

inline recording::Verdict write_samples(const std::filesystem::path& folder, std::uint64_t frames,
                                        const recording::WriterOptions& options = {},
                                        const ImageLayout& image = sample_image) {
  recording::Writer writer(recording::Folder::claim(folder), {.stream = {.image = image}}, options);
  for (std::uint64_t id = 0; id < frames; ++id) add_sample(writer, id, image);
  return writer.finish({});
}

/// The ids of the frames that read back as intact, which must then also be right.
inline std::vector<std::uint64_t> intact_ids(const recording::Reader& reader) {
  const ImageLayout image = reader.manifest().stream.image;
  const auto frames = reader.frames(0, reader.frame_count());
  std::vector<std::byte> pixels(frames.size() * image.size());
  const auto results = reader.read(frames, pixels);
  std::vector<std::uint64_t> ids;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (results[i] != recording::Integrity::intact) continue;
    const auto expected = sample_pixels(frames[i].stamp.id, image);
    const bool right = std::equal(expected.begin(), expected.end(), &pixels[i * image.size()]);
    ids.push_back(right ? frames[i].stamp.id : UINT64_MAX);
  }
  return ids;
}

inline std::string bytes_of(const std::filesystem::path& path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

inline void replace_file(const std::filesystem::path& path, const std::string& bytes) {
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
}

/// Asks before each call, from the writer's threads. A question may wait; it returns an errno
/// value.
struct ScriptedDisk : recording::Disk {
  std::function<int(File, std::uint64_t offset, std::size_t bytes)> before_write;
  std::function<int(File)> before_sync;

  ssize_t write(File file, int descriptor, std::span<const std::byte> bytes,
                std::uint64_t offset) override {
    errno = before_write ? before_write(file, offset, bytes.size()) : 0;
    return errno != 0 ? -1 : Disk::write(file, descriptor, bytes, offset);
  }
  /// Skips the real sync, which tests nothing here and is slow on a busy disk.
  int sync(File file, int /*descriptor*/) override {
    errno = before_sync ? before_sync(file) : 0;
    return errno != 0 ? -1 : 0;
  }
};

}  // namespace ringside::test
