#include "core/files/read/complaints.hpp"

#include "core/base/text.hpp"
#include "core/base/units.hpp"

namespace ringside::files {

Error cut_off(std::string_view name) {
  return bad_input("{} is cut off: copy it again from its source", name);
}

Error damaged(std::string_view name, std::string_view how) {
  return bad_input("{} is damaged ({}): copy or save it again from its source", name,
                   printable(how));
}

Error unsupported(std::string_view name, std::string_view what) {
  return bad_input("{} holds {}, which cannot be replayed: save it again as a plain TIFF stack",
                   name, printable(what));
}

Error mixed_frames(std::string_view one, const ImageLayout& its, std::string_view other,
                   const ImageLayout& others) {
  return bad_input("{} is {}x{} {} but {} is {}x{} {}: keep only frames of one size and format",
                   one, its.width, its.height, to_string(its.format), other, others.width,
                   others.height, to_string(others.format));
}

void warn(const ClipOptions& options, const std::string& sentence) {
  if (options.on_warning) options.on_warning(sentence);
}

std::uint64_t frames_to_replay(std::string_view name, std::uint64_t claimed, std::uint64_t held,
                               const ClipOptions& options) {
  if (claimed == 0) throw bad_input("{} holds no frames: choose another file", name);
  if (claimed > max_clip_frames) {
    throw bad_input("{} claims {} frames, over the limit of {}: check that it is not damaged", name,
                    format_count(claimed), format_count(max_clip_frames));
  }
  if (held >= claimed) return claimed;
  if (held == 0) throw cut_off(name);
  warn(options, fmt::format("{} is cut off: only the first {} of its {} frames can be replayed",
                            name, format_count(held), format_count(claimed)));
  return held;
}

void note_cut(std::string_view name, std::uint64_t held, const ClipOptions& options) {
  if (held == 0) throw cut_off(name);
  warn(options, fmt::format("{} is cut off: only the first {} of its frames can be replayed", name,
                            format_count(held)));
}

void note_time_last(std::string_view name, const ClipOptions& options) {
  warn(options, fmt::format("{} has time as its last axis, so these are not its frames: save it "
                            "with the shape (frames, height, width)",
                            name));
}

void note_blanks(std::string_view name, std::string_view key, double value,
                 const ClipOptions& options) {
  warn(options, fmt::format("{} marks pixels that have no value with {}, and any such are replayed "
                            "as {}: mask them, or save it as floats with NaN in their place",
                            name, key, value));
}

}  // namespace ringside::files
