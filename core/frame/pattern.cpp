#include "core/frame/pattern.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>

#include "core/frame/pixels.hpp"
#include "core/frame/stream.hpp"
#include "ringside/frame.hpp"

namespace ringside::frame {
namespace {

constexpr std::size_t scene_period = 256;  ///< In both directions.
constexpr std::uint64_t frames_per_scene_row = 16;
constexpr std::size_t tape_width = 8;
constexpr std::size_t tape_values = 256;
/// Small enough to be checksummed while it is still in the first-level cache.
constexpr std::size_t pattern_piece_bytes = std::size_t{16} * 1024;

/// A sine made of two parabolas: its period is 4096, and its values run from 0 to 4096.
constexpr std::uint32_t wave(std::uint32_t phase) noexcept {
  const std::uint32_t part = phase % 2048;
  const std::uint32_t swing = part * (2048 - part) / 512;
  return phase % 4096 < 2048 ? 2048 + swing : 2048 - swing;
}

constexpr std::uint32_t scene_level(std::uint32_t x, std::uint32_t row,
                                    std::uint32_t channel) noexcept {
  const std::uint32_t u = 16 * (x + 176 + (24 * channel));
  const std::uint32_t v = 16 * (row + 192);
  const std::uint32_t glow = wave(u + (wave(v) / 4)) * wave(v + (wave(u + 1024) / 4)) / 4096;
  return 2048 + (glow * (2560 + (wave(6 * glow) / 4)) / 256) + wave((2 * u) + v);
}

constexpr std::uint32_t tape_level(std::uint32_t x, std::uint32_t value,
                                   std::uint32_t /*channel*/) noexcept {
  return ((value >> x) & 1U) != 0 ? 32768 : 4096;
}

constexpr std::size_t tape_value(std::uint64_t id, std::size_t y) noexcept {
  return ((id + y) * 0x9E3779B97F4A7C15U) >> 56U;
}

constexpr std::size_t scene_row(std::uint64_t id, std::size_t y) noexcept {
  return (y + (id / frames_per_scene_row)) % scene_period;
}

void store_level(const FormatTraits& traits, std::uint32_t level, std::byte* out) noexcept {
  const auto store = [out](auto sample) { std::memcpy(out, &sample, sizeof sample); };
  const std::uint32_t scaled = (level << 16U) >> (32U - std::min<unsigned>(traits.depth, 32));
  switch (traits.sample) {
    case Sample::u8:
      store(static_cast<std::uint8_t>(scaled));
      break;
    case Sample::i8:
      store(static_cast<std::uint8_t>(scaled ^ 0x80U));
      break;
    case Sample::u16:
      store(static_cast<std::uint16_t>(scaled));
      break;
    case Sample::i16:
      store(static_cast<std::uint16_t>(scaled ^ 0x8000U));
      break;
    case Sample::u32:
      store(scaled);
      break;
    case Sample::i32:
      store(scaled ^ 0x8000'0000U);
      break;
    case Sample::f32:
      store(static_cast<float>(level) / 65536);
      break;
    case Sample::f64:
      store(static_cast<double>(level) / 65536);
      break;
  }
}

/// The unpacked array of `table`, from a level that repeats every `scene_period` columns.
std::vector<std::byte> draw_table(const ImageLayout& table, decltype(scene_level)* level) {
  const FormatTraits& traits = traits_of(table.format);
  const std::size_t sample = sample_bytes(traits.sample);
  const std::size_t repeat = scene_period * traits.channels * sample;
  std::vector<std::byte> array(unpacked_size(table));
  const std::size_t row_bytes = array.size() / table.height;
  for (std::uint32_t y = 0; y < table.height; ++y) {
    std::byte* const row = array.data() + (y * row_bytes);
    std::byte* out = row;
    for (std::uint32_t x = 0; x < std::min<std::size_t>(table.width, scene_period); ++x) {
      for (std::uint32_t channel = 0; channel < traits.channels; ++channel, out += sample) {
        store_level(traits, channel == 3 ? 65535 : level(x, y, channel), out);
      }
    }
    for (std::size_t done = repeat; done < row_bytes; done += repeat) {
      std::memcpy(row + done, row, std::min(repeat, row_bytes - done));
    }
  }
  return array;
}

std::vector<std::byte> packed_table(const ImageLayout& table, std::span<const std::byte> array) {
  std::vector<std::byte> pixels(table.size());
  pack(table, array, pixels);
  return pixels;
}

}  // namespace

Pattern::Pattern(const ImageLayout& image)
    : image_(image),
      whole_byte_rows_(image.stride != 0 || image.width * bits_per_pixel(image.format) % 8 == 0) {
  check_layout(image);
  const ImageLayout scene{image.width, scene_period, image.format, image.stride};
  ImageLayout tape{std::min<std::uint32_t>(image.width, tape_width), tape_values, image.format};
  scene_ = draw_table(scene, scene_level);
  tape_ = draw_table(tape, tape_level);
  if (whole_byte_rows_) {
    tape.stride = ((tape.width * bits_per_pixel(image.format)) + 7) / 8;
    scene_ = packed_table(scene, scene_);
    tape_ = packed_table(tape, tape_);
  }
  row_bytes_ = scene_.size() / scene_period;
  tape_bytes_ = tape_.size() / tape_values;
}

void Pattern::write_rows(std::uint64_t id, std::size_t first, std::size_t count,
                         std::byte* out) const {
  for (std::size_t done = 0; done < count;) {
    const std::size_t row = scene_row(id, first + done);
    const std::size_t rows = std::min(count - done, scene_period - row);
    std::memcpy(out + (done * row_bytes_), scene_.data() + (row * row_bytes_), rows * row_bytes_);
    done += rows;
  }
  const auto punch = [&, tape = tape_.data(), step = row_bytes_](std::size_t bytes) {
    for (std::size_t row = 0; row < count; ++row) {
      std::memcpy(out + (row * step), tape + (tape_value(id, first + row) * bytes), bytes);
    }
  };
  // A constant size turns the copy into one store.
  if (tape_bytes_ == tape_width) {
    punch(tape_width);
  } else {
    punch(tape_bytes_);
  }
}

void Pattern::write_unaligned(std::uint64_t id, std::span<std::byte> pixels) const {
  constexpr std::size_t group = 1024;  // Of pixels: it packs into whole bytes at any depth.
  constexpr std::size_t sample = 2;
  std::array<std::byte, group * sample> array{};
  std::size_t held = 0;
  const auto flush = [&] {
    const ImageLayout piece{static_cast<std::uint32_t>(held / sample), 1, image_.format};
    pack(piece, array, pixels);
    pixels = pixels.subspan(piece.size());
    held = 0;
  };
  const auto add = [&](std::span<const std::byte> samples) {
    while (!samples.empty()) {
      const std::size_t bytes = std::min(samples.size(), array.size() - held);
      std::memcpy(array.data() + held, samples.data(), bytes);
      samples = samples.subspan(bytes);
      held += bytes;
      if (held == array.size()) flush();
    }
  };
  for (std::size_t y = 0; y < image_.height; ++y) {
    add(std::span(tape_).subspan(tape_value(id, y) * tape_bytes_, tape_bytes_));
    add(std::span(scene_).subspan(scene_row(id, y) * row_bytes_, row_bytes_).subspan(tape_bytes_));
  }
  flush();
}

std::uint32_t Pattern::fill(std::uint64_t id, std::span<std::byte> pixels) const {
  assert(pixels.size() >= image_.size());
  if (!whole_byte_rows_) {
    write_unaligned(id, pixels);
    return checksum(pixels.first(image_.size()));
  }
  const std::size_t step = std::max<std::size_t>(1, pattern_piece_bytes / row_bytes_);
  std::uint32_t sum = 0;
  for (std::size_t y = 0; y < image_.height; y += step) {
    const std::size_t rows = std::min(step, image_.height - y);
    const auto piece = pixels.subspan(y * row_bytes_, rows * row_bytes_);
    write_rows(id, y, rows, piece.data());
    sum = checksum(piece, sum);
  }
  return sum;
}

bool Pattern::matches(std::uint64_t id, std::span<const std::byte> pixels) const {
  if (pixels.size() != image_.size()) return false;
  std::vector<std::byte> expected(pixels.size());
  fill(id, expected);
  return std::memcmp(expected.data(), pixels.data(), pixels.size()) == 0;
}

}  // namespace ringside::frame
