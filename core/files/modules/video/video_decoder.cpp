#include "core/files/modules/video/video_decoder.hpp"

#include "core/base/text.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/stored_image.hpp"

namespace ringside::files {

const AVInputFormat* video_container_of(const InputFile& file) {
  av_log_set_level(AV_LOG_QUIET);
  std::string start(file.fields(0, 1U << 16U).bytes());
  const auto size = static_cast<int>(start.size());
  start.append(AVPROBE_PADDING_SIZE, '\0');
  const AVProbeData content{
      .filename = "", .buf = reinterpret_cast<unsigned char*>(start.data()), .buf_size = size};
  int score = 0;
  const AVInputFormat* const container = av_probe_input_format3(&content, 1, &score);
  constexpr const char* allowed =
      "avi,mov,matroska,nut,yuv4mpegpipe,ogg,flv,asf,mxf,gif,ivf,mpegts,mpeg,mpegvideo,m4v,"
      "h264,hevc,dv";
  if (container == nullptr || score <= AVPROBE_SCORE_RETRY) return nullptr;
  return av_match_list(container->name, allowed, ',') > 0 ? container : nullptr;
}

VideoDecoder::VideoDecoder(const std::filesystem::path& path, const AVInputFormat* container)
    : name_(in_quotes(path.native())) {
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  AVFormatContext* file = nullptr;
  int status = avformat_open_input(&file, ("file:" + path.native()).c_str(), container, &options);
  av_dict_free(&options);
  file_.reset(file);
  if (status < 0) throw damaged(name_, "its header or index is missing or cut off");

  // Finding the streams' details decodes a picture, so a false size must be refused first.
  const auto streams = [file] { return std::span(file->streams, file->nb_streams); };
  for (const AVStream* stream : streams()) {
    if (const AVCodecParameters& claim = *stream->codecpar; claim.width > 0 && claim.height > 0) {
      check_claimed_size(name_, static_cast<unsigned>(claim.width),
                         static_cast<unsigned>(claim.height), 1);
    }
  }
  status = avformat_find_stream_info(file, nullptr);
  if (status < 0) throw damaged(name_, ffmpeg::reason(status));
  status = av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  if (status < 0) throw bad_input("{} holds no video: choose another file", name_);
  stream_ = streams()[static_cast<std::size_t>(status)];
}

double VideoDecoder::nominal_rate() const {
  const AVRational rate = av_guess_frame_rate(file_.get(), stream_, nullptr);
  return rate.den != 0 ? av_q2d(rate) : 0;
}

void VideoDecoder::open_codec() {
  const AVCodecID id = stream_->codecpar->codec_id;
  const AVCodec* const decoder = avcodec_find_decoder(id);
  if (decoder == nullptr) throw unsupported(name_, fmt::format("{} video", avcodec_get_name(id)));
  codec_.reset(avcodec_alloc_context3(decoder));
  int status = avcodec_parameters_to_context(codec_.get(), stream_->codecpar);
  codec_->pkt_timebase = stream_->time_base;
  // Frame threads would keep it from us when the decoder has hidden an error.
  codec_->thread_type = FF_THREAD_SLICE;
  codec_->thread_count = 0;
  codec_->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
  if (status >= 0) status = avcodec_open2(codec_.get(), decoder, nullptr);
  if (status < 0) throw damaged(name_, ffmpeg::reason(status));
}

const AVPacket* VideoDecoder::next_packet() {
  while (!cut_) {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(file_.get(), packet_.get());
    if (status == AVERROR_EOF) break;
    const bool short_packet = status < 0 || (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0;
    if (short_packet && avio_tell(file_->pb) >= avio_size(file_->pb)) {
      cut_ = true;
    } else if (status < 0) {
      throw damaged(name_, ffmpeg::reason(status));
    } else if (packet_->stream_index == stream_->index && packet_->size > 0) {
      met_key_frame_ = met_key_frame_ || (packet_->flags & AV_PKT_FLAG_KEY) != 0;
      return packet_.get();
    }
  }
  return nullptr;
}

const AVFrame* VideoDecoder::next_picture() {
  if (!codec_) open_codec();
  for (;;) {
    int status = avcodec_receive_frame(codec_.get(), picture_.get());
    if (status >= 0) return picture_.get();
    if (status == AVERROR_EOF) return nullptr;
    if (status == AVERROR(EAGAIN)) status = avcodec_send_packet(codec_.get(), next_packet());
    // A captured stream can begin between two key frames.
    if (status >= 0 || (!met_key_frame_ && packet_->size > 0)) continue;
    // Some containers pass on a last packet that is short as if it were whole.
    if (cut_ || next_packet() != nullptr) throw damaged(name_, ffmpeg::reason(status));
    cut_ = true;
  }
}

}  // namespace ringside::files
