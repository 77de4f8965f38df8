#include <nlohmann/json.hpp>

#include "core/base/errors.hpp"
#include "core/base/json_object.hpp"
#include "core/base/text.hpp"
#include "core/frame/pattern.hpp"
#include "core/recording/wrapping.hpp"
#include "grabber/sources/details.hpp"
#include "grabber/sources/paced_source.hpp"
#include "grabber/sources/sources.hpp"

namespace ringside::grabber {
namespace {

double own_rate(const files::ClipInfo& clip) {
  return clip.rate_hz > 0 ? clip.rate_hz : frame::default_rate_hz;
}

SourceInfo describe_replay(const files::ClipInfo& clip, const SourceRequest& request) {
  auto file = parse_object(clip.details).value_or(nlohmann::json::object());
  file.update({{"kind", clip.kind}, {"frames", clip.frames}, {"rate_hz", clip.rate_hz}});
  // recording::ReplayedFile reads these.
  if (clip.rate_hz == 0 && !request.profile.rate_hz) file["default_rate"] = true;
  if (clip.replay_times) file["replay_times"] = true;
  if (clip.trigger) file["trigger_ns"] = std::to_string(clip.trigger->count());
  return {
      .stream = {.image = clip.image,
                 .rate_hz = request.unpaced ? 0 : request.profile.rate_hz.value_or(own_rate(clip)),
                 .source = valid_utf8(request.source),
                 .profile = request.profile.name,
                 .details = details_text({{"file", file}}, request.profile)},
      .overflow = Overflow::block,
      .frames = request.loop ? std::nullopt : std::optional(clip.frames)};
}

class ReplaySource final : public PacedSource {
 public:
  ReplaySource(std::unique_ptr<files::Clip> clip, const SourceRequest& request)
      : PacedSource(describe_replay(clip->info(), request),
                    clip->info().follow_times && !request.unpaced && !request.profile.rate_hz),
        clip_(std::move(clip)),
        length_(clip_->info().frames),
        period_(due_after(1, own_rate(clip_->info()))) {}

 private:
  Made make(std::uint64_t id, std::span<std::byte> pixels) override {
    const files::ClipFrame frame = clip_->read(id % length_, pixels);
    Made made{.damaged = frame.damaged};
    if (frame.damaged) return made;
    made.checksum = frame.checksum ? *frame.checksum : checksum(pixels);
    if (!frame.time) return made;
    // Like the ids, the times keep growing from one lap of a loop to the next.
    if (id / length_ != last_id_ / length_) {
      const Duration since(static_cast<std::uint64_t>(period_.count()) * (id - last_id_));
      shift_ =
          recording::wrapped_difference(recording::wrapped_sum(last_time_, since), *frame.time);
    }
    made.time = last_time_ = recording::wrapped_sum(*frame.time, shift_);
    last_id_ = id;
    return made;
  }

  std::unique_ptr<files::Clip> clip_;
  std::uint64_t length_;
  Duration period_;
  std::uint64_t last_id_ = 0;
  Duration last_time_{};
  Duration shift_{};
};

}  // namespace

std::unique_ptr<Source> replay(std::unique_ptr<files::Clip> clip, const SourceRequest& request) {
  if (clip->info().frames == 0) {
    throw bad_input("{} holds no frames: choose another source", in_quotes(request.source));
  }
  return std::make_unique<ReplaySource>(std::move(clip), request);
}

std::unique_ptr<Source> open_replay(const SourceRequest& request, const Notices& notices) {
  const profile::Profile& profile = request.profile;
  auto clip = files::open_clip(request.source, {.raw = profile.image(),
                                                .dataset = request.dataset,
                                                .on_warning = notices.warn,
                                                .looped = request.loop});
  const ImageLayout& image = clip->info().image;
  if (profile.width.value_or(image.width) != image.width ||
      profile.height.value_or(image.height) != image.height ||
      profile.format.value_or(image.format) != image.format) {
    notices.warn(
        fmt::format("{} holds {}x{} {} frames and is replayed as it is, not in the size "
                    "and format asked for",
                    in_quotes(request.source), image.width, image.height, to_string(image.format)));
  }
  const auto details = parse_object(clip->info().details).value_or(nlohmann::json::object());
  if (const std::string values = text_in(details, "values"); !values.empty()) {
    notices.note(
        fmt::format("the values of {} are {}", in_quotes(request.source), printable(values)));
  }
  return replay(std::move(clip), request);
}

}  // namespace ringside::grabber
