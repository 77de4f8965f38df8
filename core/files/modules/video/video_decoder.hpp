#pragma once

#include <filesystem>

#include "core/files/modules/video/ffmpeg.hpp"
#include "core/files/read/input_file.hpp"

namespace ringside::files {

/// The container of a video file, if it is one that may be opened. Playlists and the like, which
/// would have FFmpeg open other files or addresses, are not.
[[nodiscard]] const AVInputFormat* video_container_of(const InputFile& file);

/// One pass over the main video stream of a file, by packets or by pictures.
class VideoDecoder {
 public:
  VideoDecoder(const std::filesystem::path& path, const AVInputFormat* container);

  [[nodiscard]] const AVStream& stream() const noexcept { return *stream_; }
  [[nodiscard]] double nominal_rate() const;
  /// The file ended within a packet.
  [[nodiscard]] bool met_a_cut() const noexcept { return cut_; }

  /// Null at the end. Each is valid until the next.
  const AVPacket* next_packet();
  const AVFrame* next_picture();

 private:
  void open_codec();

  std::string name_;
  ffmpeg::Owned<AVFormatContext> file_;
  AVStream* stream_ = nullptr;
  ffmpeg::Owned<AVCodecContext> codec_;
  ffmpeg::Owned<AVPacket> packet_{av_packet_alloc()};
  ffmpeg::Owned<AVFrame> picture_{av_frame_alloc()};
  bool cut_ = false;
  bool met_key_frame_ = false;
};

}  // namespace ringside::files
