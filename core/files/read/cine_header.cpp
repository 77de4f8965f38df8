#include "core/files/read/cine_header.hpp"

#include <cmath>

#include "core/files/read/complaints.hpp"
#include "core/files/read/details.hpp"
#include "core/files/read/timing.hpp"

namespace ringside::files {
namespace {

/// From seconds as 32.32 fixed point.
Duration from_cine_time(std::int64_t time) {
  const std::uint64_t fraction = static_cast<std::uint64_t>(time) & 0xFFFF'FFFFU;
  return std::chrono::seconds(time >> 32) +
         Duration(((fraction * 1'000'000'000U) + (1U << 31U)) >> 32U);
}

/// Old files have a short block, and what follows it must not be read as its later fields.
Fields read_cine_setup(const InputFile& file, std::uint64_t offset) {
  const Fields start = file.fields(offset, cine_setup::length + 2);
  if (start.size() < cine_setup::length + 2) throw cut_off(file.name());
  if (start.text(cine_setup::mark, 2) != "ST") return file.fields(offset, cine_setup::mark);
  return file.fields(offset, start.get<std::uint16_t>(cine_setup::length));
}

/// Where the frames' times lie among the tagged blocks, or 0.
std::uint64_t find_cine_times(const InputFile& file, const CineHeaders& headers,
                              std::uint64_t frames) {
  constexpr std::uint16_t times_and_exposures = 1001;
  constexpr std::uint16_t times_only = 1002;
  const std::uint64_t end = headers.header.get<std::uint32_t>(cine_header::offsets_at);
  std::uint64_t block =
      headers.header.get<std::uint32_t>(cine_header::setup_at) + headers.setup.size();
  std::uint64_t times_at = 0;
  while (block + 8 <= (end != 0 ? end : file.size())) {
    const Fields tag = file.fields(block, 8);
    const std::uint64_t size = tag.get<std::uint32_t>(0);
    if (size < 8 || !file.holds(block, size)) break;
    const auto type = tag.get<std::uint16_t>(4);
    const std::uint64_t entries = (size - 8) / 8;
    // The older block may list every image recorded, not only those saved.
    if ((type == times_only && entries >= frames) ||
        (type == times_and_exposures && entries == frames)) {
      times_at = block + 8;
    }
    block += size;
  }
  return times_at;
}

void describe_cine_camera(ClipInfo& info, const Fields& setup) {
  add_detail(info, "description", setup.text(cine_setup::description, 4096));
  for (const auto& [key, offset] : {std::pair{"serial", cine_setup::serial},
                                    {"exposure_ns", cine_setup::shutter_ns},
                                    {"display_flip_x", cine_setup::flip_h},
                                    {"display_flip_y", cine_setup::flip_v},
                                    {"display_rotation", cine_setup::rotate}}) {
    if (const auto value = setup.get<std::int32_t>(offset); value != 0)
      add_detail(info, key, value);
  }
}

}  // namespace

bool is_cine(const Fields& start) {
  return start.bytes().starts_with("CI") && start.get<std::uint16_t>(2) == cine_header::size &&
         start.get<std::uint16_t>(cine_header::compression) <= cine_header::mosaic &&
         start.get<std::uint16_t>(cine_header::version) <= 1;
}

CineHeaders::CineHeaders(const InputFile& file)
    : header(file.fields(0, cine_header::size)),
      setup(read_cine_setup(file, header.get<std::uint32_t>(cine_header::setup_at))) {
  if (header.size() < cine_header::size) throw cut_off(file.name());
}

Timing cine_timing(const std::shared_ptr<const InputFile>& file, const CineHeaders& headers,
                   std::uint64_t frames) {
  const auto& [header, setup] = headers;
  const auto trigger = header.get<std::uint64_t>(cine_header::trigger_time);
  const std::uint64_t times_at = find_cine_times(*file, headers, frames);
  Timing timing{
      .info = {.frames = frames},
      .first_number = static_cast<double>(header.get<std::int32_t>(cine_header::first_image))};
  timing.time_of = [=](std::uint64_t index) -> std::optional<Duration> {
    if (times_at == 0) return std::nullopt;
    // The two lowest bits are flags, and worth less than a nanosecond.
    const auto time = file->fields(times_at + (index * 8), 8).get<std::uint64_t>(0);
    return from_cine_time(static_cast<std::int64_t>(time - trigger));
  };

  ClipInfo& info = timing.info;
  if (times_at != 0 && trigger != 0) info.trigger = Duration::zero();
  const auto whole_rate = setup.get<std::uint32_t>(cine_setup::rate);
  const auto exact_rate = setup.get<double>(cine_setup::exact_rate);
  const double rate =
      whole_rate != 0 ? whole_rate : setup.get<std::uint16_t>(cine_setup::short_rate);
  info.rate_hz = plausible_rate(std::abs(exact_rate - rate) < 1 ? exact_rate : rate);
  // Decimation, external sync and frame-rate profiles leave the rate in SETUP behind.
  settle_rate(info, timing.time_of);

  add_detail(info, "first_image", timing.first_number);
  const Duration since_epoch = std::chrono::seconds(trigger >> 32U) +
                               from_cine_time(static_cast<std::int64_t>(trigger & 0xFFFF'FFFFU));
  add_detail(info, "trigger_epoch_ns", std::to_string(since_epoch.count()));
  describe_cine_camera(info, setup);
  return timing;
}

}  // namespace ringside::files
