#include <cmath>

#include "core/base/text.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/details.hpp"
#include "core/files/read/file_clip.hpp"
#include "core/files/read/timing.hpp"
#include "core/recording/plane.hpp"
#include "core/recording/reader.hpp"
#include "core/recording/wrapping.hpp"

namespace ringside::files {
namespace {

class RecordingClip final : public FileClip {
 public:
  RecordingClip(const std::filesystem::path& folder, const ClipOptions& options) : reader_(folder) {
    recording::require_one_stream(reader_);
    const recording::Manifest& manifest = reader_.manifest();
    const std::string name = in_quotes(folder.native());
    const std::uint64_t frames = reader_.frame_count();
    info_ = {
        .kind = "recording",
        .image = manifest.stream.image,
        .frames = frames_to_replay(name, frames, frames, options),
        .rate_hz = plausible_rate(manifest.stream.rate_hz / static_cast<double>(manifest.every))};
    const recording::TimeBase& base = reader_.time_base();
    if (const auto first = reader_.frame(0), last = reader_.frame(frames - 1);
        first.known && last.known) {
      // Frames that were themselves replayed at another speed carry times that were not kept to.
      const double arrived = mean_rate(frames, first.utc, last.utc);
      const double stamped = mean_rate(frames, time_of(first), time_of(last));
      info_.follow_times = std::abs(stamped - arrived) < arrived / 4;
      const bool is_camera_time = base.camera_clock && !base.of_replay;
      if (is_camera_time && stamped > 0 && (info_.rate_hz == 0 || !info_.follow_times)) {
        info_.rate_hz = stamped;
      }
      if (info_.rate_hz == 0) info_.rate_hz = arrived;
      if (base.triggered || base.file_trigger) {
        info_.trigger = recording::wrapped_difference(time_of(first), first.shot_time);
      }
    }
    info_.replay_times = base.of_replay;
    inherit_details(info_, manifest.stream.details);
    if (manifest.shot.number) add_detail(info_, "shot", static_cast<double>(*manifest.shot.number));
    add_detail(info_, "source", manifest.stream.source);
    add_detail(info_, "profile", manifest.stream.profile);
    if (!reader_.verdict().complete()) {
      warn(options, fmt::format("{} is replayed as it is: {}", name, reader_.verdict().describe()));
    }
  }

  ClipFrame read(std::uint64_t index, std::span<std::byte> pixels) override {
    constexpr std::size_t records_at_once = 256;
    if (index - first_record_ >= records_.size()) {
      records_ = reader_.frames(index, records_at_once);
      first_record_ = index;
    }
    const recording::FrameRecord& record = records_.at(index - first_record_);
    ClipFrame frame{.damaged = reader_.read(record, pixels) != recording::Integrity::intact};
    if (record.known) frame.time = time_of(record);
    return frame;
  }

 private:
  static Duration time_of(const recording::FrameRecord& record) {
    const bool stamped = (record.stamp.flags & frame_flag::camera_time) != 0;
    return stamped ? record.stamp.camera_time : record.shot_time;
  }

  recording::Reader reader_;
  std::vector<recording::FrameRecord> records_;
  std::uint64_t first_record_ = 0;
};

}  // namespace

ClipPointer open_recording(const std::filesystem::path& folder, const ClipOptions& options) {
  return std::make_unique<RecordingClip>(folder, options);
}

}  // namespace ringside::files
