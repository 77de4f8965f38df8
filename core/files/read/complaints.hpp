#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/errors.hpp"
#include "core/files/read/clip.hpp"

// What every format says about a bad file. `name` is already in quotes.
namespace ringside::files {

inline constexpr std::uint64_t max_clip_frames = std::uint64_t{1} << 32U;

[[nodiscard]] Error cut_off(std::string_view name);
[[nodiscard]] Error damaged(std::string_view name, std::string_view how);
[[nodiscard]] Error unsupported(std::string_view name, std::string_view what);
[[nodiscard]] Error mixed_frames(std::string_view one, const ImageLayout& its,
                                 std::string_view other, const ImageLayout& others);

void warn(const ClipOptions& options, const std::string& sentence);

/// The frames to replay, of a file that claims some and holds some. Warns if it is cut off, and
/// throws if there are none.
[[nodiscard]] std::uint64_t frames_to_replay(std::string_view name, std::uint64_t claimed,
                                             std::uint64_t held, const ClipOptions& options);
/// The same for a file that does not say how many it should have.
void note_cut(std::string_view name, std::uint64_t held, const ClipOptions& options);
/// For a file that says that time is its last axis, where frames are always taken along the first.
void note_time_last(std::string_view name, const ClipOptions& options);

/// For a file whose `key` names a number that stands for no value, which is replayed as `value`.
void note_blanks(std::string_view name, std::string_view key, double value,
                 const ClipOptions& options);

}  // namespace ringside::files
