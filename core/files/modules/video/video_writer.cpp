#include "core/files/modules/video/video_writer.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/errors.hpp"
#include "core/files/modules/video/ffmpeg.hpp"
#include "core/files/modules/video/video_canvas.hpp"
#include "core/files/write/writers.hpp"

namespace ringside::files {
namespace {

/// Motion JPEG for AVI and H.264 for the others, which is what players expect of each.
const AVCodec* encoder_for(bool avi) {
  if (avi) return avcodec_find_encoder(AV_CODEC_ID_MJPEG);
  const AVCodec* const h264 = avcodec_find_encoder_by_name("libx264");
  return h264 != nullptr ? h264 : avcodec_find_encoder(AV_CODEC_ID_MPEG4);
}

class VideoEncoder {
 public:
  VideoEncoder(const Target& target, const std::string& container, cv::Size size, double rate_hz)
      : target_(&target) {
    av_log_set_level(AV_LOG_QUIET);
    const std::string url = "file:" + target.path.native();
    AVFormatContext* file = nullptr;
    check(avformat_alloc_output_context2(&file, nullptr, container.c_str(), url.c_str()));
    file_.reset(file);
    open_codec(container == "avi", size, rate_hz);

    stream_ = avformat_new_stream(file, nullptr);
    check(stream_ != nullptr ? avcodec_parameters_from_context(stream_->codecpar, codec_.get())
                             : AVERROR(ENOMEM));
    stream_->time_base = codec_->time_base;
    stream_->avg_frame_rate = codec_->framerate;
    // With its index first, a browser can play the file while it loads.
    if (container == "mp4") av_opt_set(file->priv_data, "movflags", "+faststart", 0);
    check(avio_open(&file->pb, url.c_str(), AVIO_FLAG_WRITE));
    check(avformat_write_header(file, nullptr));

    picture_->format = codec_->pix_fmt;
    picture_->width = size.width;
    picture_->height = size.height;
    picture_->quality = codec_->global_quality;
    picture_->pts = -1;
    check(av_frame_get_buffer(picture_.get(), 0));
    scaler_.reset(sws_getContext(size.width, size.height, AV_PIX_FMT_RGB32, size.width, size.height,
                                 codec_->pix_fmt, SWS_BILINEAR | SWS_ACCURATE_RND, nullptr, nullptr,
                                 nullptr));
    check(scaler_ ? 0 : AVERROR_INVALIDDATA);
  }

  void add(const cv::Mat& rgb) {
    check(av_frame_make_writable(picture_.get()));
    const std::array<const std::uint8_t*, 4> planes{rgb.data};
    const std::array<int, 4> steps{static_cast<int>(rgb.step[0])};
    sws_scale(scaler_.get(), planes.data(), steps.data(), 0, rgb.rows, picture_->data,
              picture_->linesize);
    ++picture_->pts;
    send(picture_.get());
  }

  void finish() {
    send(nullptr);
    check(av_write_trailer(file_.get()));
    check(avio_closep(&file_->pb));
  }

 private:
  void check(int status) const {
    if (status >= 0) return;
    if (status == AVERROR(ENOSPC) || status == AVERROR(EDQUOT) || status == AVERROR(EFBIG) ||
        status == AVERROR(EIO)) {
      throw target_->write_error(AVUNERROR(status));
    }
    throw failure("cannot encode {} ({}): try another format, or a smaller --roi", target_->name,
                  ffmpeg::reason(status));
  }

  void open_codec(bool avi, cv::Size size, double rate_hz) {
    const AVCodec* const encoder = encoder_for(avi);
    check(encoder != nullptr ? 0 : AVERROR_ENCODER_NOT_FOUND);
    codec_.reset(avcodec_alloc_context3(encoder));
    codec_->width = size.width;
    codec_->height = size.height;
    codec_->framerate = av_d2q(rate_hz, 65'535);
    codec_->time_base = av_inv_q(codec_->framerate);
    codec_->pix_fmt = avi ? AV_PIX_FMT_YUVJ420P : AV_PIX_FMT_YUV420P;
    codec_->color_range = avi ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    codec_->colorspace = AVCOL_SPC_BT470BG;  // The scaler's matrix.
    codec_->thread_count = 4;                // Each holds several frames.
    if (!avi) codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (encoder->id == AV_CODEC_ID_H264) {
      av_opt_set(codec_->priv_data, "preset", "veryfast", 0);
      av_opt_set(codec_->priv_data, "crf", "16", 0);
    } else {
      codec_->flags |= AV_CODEC_FLAG_QSCALE;
      codec_->global_quality = FF_QP2LAMBDA * 2;
      codec_->thread_count = 1;
    }
    check(avcodec_open2(codec_.get(), encoder, nullptr));
  }

  void send(const AVFrame* picture) {
    check(avcodec_send_frame(codec_.get(), picture));
    for (;;) {
      const int status = avcodec_receive_packet(codec_.get(), packet_.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      check(status);
      packet_->duration = 1;
      av_packet_rescale_ts(packet_.get(), codec_->time_base, stream_->time_base);
      check(av_interleaved_write_frame(file_.get(), packet_.get()));
    }
  }

  const Target* target_;
  ffmpeg::Owned<AVFormatContext> file_;
  ffmpeg::Owned<AVCodecContext> codec_;
  AVStream* stream_ = nullptr;
  ffmpeg::Owned<AVFrame> picture_{av_frame_alloc()};
  ffmpeg::Owned<AVPacket> packet_{av_packet_alloc()};
  ffmpeg::Owned<SwsContext> scaler_;
};

void write_still(Selection& selection, const Target& target) {
  VideoCanvas canvas(selection);
  cv::Mat rgb;
  selection.stream(0, 1, [&](auto entries, std::span<const std::byte> pixels) {
    cv::cvtColor(canvas.paint(entries.front(), pixels.data()), rgb, cv::COLOR_BGRA2RGB);
  });
  write_png({.width = static_cast<std::uint32_t>(rgb.cols),
             .height = static_cast<std::uint32_t>(rgb.rows),
             .format = PixelFormat::rgb8},
            rgb.ptr<std::byte>(), target);
}

}  // namespace

void encode_video(Selection& selection, Staging& staging) {
  const Target target = staging.add_file();
  const std::string_view ending = export_format_of(staging.file_name())->ending();
  if (ending == ".png") return write_still(selection, target);
  const std::string container(ending == ".mkv" ? "matroska" : ending.substr(1));
  const double rate_hz = selection.options().video.rate_hz.value_or(30);
  if (rate_hz < 0.01 || rate_hz > 1000) {
    throw bad_input("players cannot show {} frames a second: give a --rate from 0.01 to 1000",
                    rate_hz);
  }
  VideoCanvas canvas(selection);
  VideoEncoder encoder(target, container, canvas.size(), rate_hz);
  selection.stream(0, selection.count(), [&](auto entries, std::span<const std::byte> pixels) {
    for (const ExportedFrame& entry : entries) {
      encoder.add(canvas.paint(entry, pixels.data()));
      pixels = pixels.subspan(selection.image().size());
    }
  });
  encoder.finish();
}

}  // namespace ringside::files
