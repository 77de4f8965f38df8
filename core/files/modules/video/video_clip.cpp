#include <algorithm>
#include <cmath>
#include <vector>

#include "core/files/modules/modules.hpp"
#include "core/files/modules/video/video_decoder.hpp"
#include "core/files/modules/video/video_pixels.hpp"
#include "core/files/modules/video/video_writer.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/details.hpp"
#include "core/files/read/file_clip.hpp"
#include "core/files/read/timing.hpp"

namespace ringside::files {
namespace {

/// What one pass over a video finds. Containers give no count, or one that a cut makes false.
struct VideoSurvey {
  std::uint64_t frames = 0;
  std::uint64_t packets = 0;
  std::int64_t first = INT64_MAX;  ///< Times, in the stream's ticks.
  std::int64_t last = INT64_MIN;
  std::vector<double> early_times;  ///< Those of the first few packets.
  bool cut = false;

  /// True if most of the early frames are about so many ticks apart.
  [[nodiscard]] bool has_step(double ticks) {
    if (early_times.size() < 2) return true;
    std::ranges::sort(early_times);
    std::size_t alike = 0;
    for (std::size_t next = 1; next < early_times.size(); ++next) {
      const double step = early_times[next] - early_times[next - 1];
      alike += std::abs(step - ticks) < std::max(ticks / 100, 1.0) ? 1 : 0;
    }
    return alike * 2 >= early_times.size() - 1;
  }
};

/// Matroska states its length just after its signature, unless it was streamed.
bool matroska_is_short(const InputFile& file) {
  const Fields start = file.fields(0, 256);
  const std::size_t id = start.bytes().find("\x18\x53\x80\x67");
  if (!start.bytes().starts_with("\x1A\x45\xDF\xA3") || id == std::string_view::npos) return false;
  const std::size_t width = std::countl_zero(start.get<std::uint8_t>(id + 4)) + 1U;
  if (width > 8) return false;
  const std::uint64_t unknown = (std::uint64_t{1} << (7 * width)) - 1;
  const std::uint64_t length = start.number(id + 4, width, true) & unknown;
  return length != unknown && !file.holds(id + 4 + width, length);
}

VideoSurvey survey_packets(const InputFile& file, VideoDecoder decoder) {
  VideoSurvey survey;
  std::int64_t last_decoded = -1;
  while (const AVPacket* const packet = decoder.next_packet()) {
    ++survey.packets;
    last_decoded = packet->dts;
    if ((packet->flags & AV_PKT_FLAG_DISCARD) != 0) continue;  // Outside the edit list.
    ++survey.frames;
    const std::int64_t time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (time == AV_NOPTS_VALUE) continue;
    if (survey.early_times.size() < 256) survey.early_times.push_back(static_cast<double>(time));
    survey.first = std::min(survey.first, time);
    survey.last = std::max(survey.last, time);
  }
  // An AVI counts empty packets too, so there the file's own length is the better witness.
  const Fields start = file.fields(0, 8);
  const bool avi = start.bytes().starts_with("RIFF");
  const auto indexed =
      static_cast<std::uint64_t>(avformat_index_get_entries_count(&decoder.stream()));
  const bool avi_is_short =
      last_decoded + 1 < decoder.stream().nb_frames &&
      (!file.holds(8, start.get<std::uint32_t>(4)) || file.size() >> 30U != 0);
  survey.cut = decoder.met_a_cut() || matroska_is_short(file) ||
               (avi ? avi_is_short : survey.packets < indexed);
  return survey;
}

class VideoClip final : public FileClip {
 public:
  VideoClip(const InputFile& file, const AVInputFormat* container, const ClipOptions& options)
      : path_(file.path()),
        name_(file.name()),
        container_(container),
        decoder_(path_, container_),
        pixels_(name_, first_picture()) {
    info_.kind = "video";
    info_.image = pixels_.layout();
    VideoSurvey survey = survey_packets(file, VideoDecoder(path_, container_));
    const double span =
        (static_cast<double>(survey.last) - static_cast<double>(survey.first)) * tick();
    const double mean =
        span > 0 ? plausible_rate(static_cast<double>(survey.frames - 1) / span) : 0;
    info_.rate_hz = plausible_rate(decoder_.nominal_rate());
    // Containers round times, often to a millisecond: only an uneven rate is worth following.
    info_.follow_times =
        mean != 0 && std::abs(span - static_cast<double>(survey.frames - 1) / info_.rate_hz) >
                         std::max(span / 100, 2 * tick());
    if (info_.rate_hz == 0 ||
        (info_.follow_times && !survey.has_step(1 / info_.rate_hz / tick()))) {
      info_.rate_hz = mean;
    }
    if (mean * tick() > 1.01 && std::abs(info_.rate_hz / mean - 1) > 0.01) {
      // Frames share time stamps, so the steps between them say nothing.
      info_.rate_hz = mean;
      warn(options, fmt::format("{} rounds its times to more than a frame, so its rate is their "
                                "mean: give the rate if you know it",
                                name_));
    }

    count_pictures(survey);
    if (survey.cut) {
      // Frames are stored out of order, so some that come before the last few are beyond the cut.
      const auto reordered = static_cast<std::uint64_t>(decoder_.stream().codecpar->video_delay);
      survey.frames -= std::min(reordered, survey.frames);
      note_cut(name_, survey.frames, options);
    }
    info_.frames = frames_to_replay(name_, survey.frames, survey.frames, options);
    add_detail(info_, "container", container_->long_name != nullptr ? container_->long_name : "");
    add_detail(info_, "codec", avcodec_get_name(decoder_.stream().codecpar->codec_id));
    note_transfer(*picture_);
  }

  ClipFrame read(std::uint64_t index, std::span<std::byte> pixels) override {
    if (index < position_) {
      decoder_ = VideoDecoder(path_, container_);
      first_picture();
    }
    for (; position_ < index && picture_ != nullptr; ++position_)
      picture_ = decoder_.next_picture();
    // A long video can hold a few packets that decode to nothing.
    if (picture_ == nullptr) return {.damaged = true};
    pixels_.convert(*picture_, pixels);
    ClipFrame frame{.damaged = picture_->decode_error_flags != 0 ||
                               (picture_->flags & AV_FRAME_FLAG_CORRUPT) != 0};
    if (picture_->best_effort_timestamp != AV_NOPTS_VALUE) {
      frame.time = timestamp_from(static_cast<double>(picture_->best_effort_timestamp) * tick());
    }
    return frame;
  }

 private:
  [[nodiscard]] double tick() const { return av_q2d(decoder_.stream().time_base); }

  void note_transfer(const AVFrame& picture) {
    const bool stated =
        picture.color_trc != AVCOL_TRC_UNSPECIFIED && picture.color_trc != AVCOL_TRC_RESERVED0;
    const AVPixFmtDescriptor& format =
        *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.format));
    if (stated && picture.color_trc != AVCOL_TRC_LINEAR) {
      const char* const curve = av_color_transfer_name(picture.color_trc);
      note_nonlinear(info_, fmt::format("the video is coded along the curve {}",
                                        curve != nullptr ? curve : "that it states"));
    } else if (!stated && format.nb_components > 2 && (format.flags & AV_PIX_FMT_FLAG_RGB) == 0) {
      note_nonlinear(info_, "YUV video that states no curve is as a rule coded for display");
    }
  }

  const AVFrame& first_picture() {
    position_ = 0;
    picture_ = decoder_.next_picture();
    if (picture_ == nullptr) throw damaged(name_, "it has no whole frame");
    return *picture_;
  }

  /// Only decoding gives the exact count, so that is done where it takes a second or so.
  void count_pictures(VideoSurvey& survey) const {
    constexpr std::uint64_t most_pixels = 250'000'000;
    if (survey.packets > most_pixels / info_.image.width / info_.image.height) return;
    VideoDecoder decoder(path_, container_);
    survey.frames = 0;
    while (const AVFrame* const picture = decoder.next_picture()) {
      if (const ImageLayout layout = VideoPixels(name_, *picture).layout(); layout != info_.image) {
        throw mixed_frames(fmt::format("frame {} of {}", survey.frames, name_), layout, "the first",
                           info_.image);
      }
      ++survey.frames;
    }
    survey.cut = survey.cut || decoder.met_a_cut();
  }

  std::filesystem::path path_;
  std::string name_;
  const AVInputFormat* container_;
  VideoDecoder decoder_;
  const AVFrame* picture_ = nullptr;
  std::uint64_t position_ = 0;  ///< Of `picture_`.
  VideoPixels pixels_;
};

ClipPointer open_video(InputFile& file, const Fields& /*start*/, const ClipOptions& options) {
  const AVInputFormat* const container = video_container_of(file);
  return container != nullptr ? std::make_unique<VideoClip>(file, container, options) : nullptr;
}

}  // namespace

RINGSIDE_MODULE(FormatModule){.open = open_video, .write = encode_video};

}  // namespace ringside::files
