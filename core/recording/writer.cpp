#include "core/recording/writer.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <mutex>
#include <thread>

#include "core/base/errors.hpp"
#include "core/frame/stream.hpp"
#include "core/recording/index_writer.hpp"
#include "core/recording/segment_writer.hpp"

namespace ringside::recording {
namespace {

constexpr std::size_t max_chunk_frames = 16'384;  // Bounds the records of tiny frames.
constexpr auto max_chunk_age = std::chrono::milliseconds(200);

std::size_t chunk_size_for(const ImageLayout& image, const WriterOptions& options) {
  frame::check_layout(image);
  const std::size_t frames = options.chunk_bytes / image.size();
  return std::clamp<std::size_t>(frames, 1, max_chunk_frames) * image.size();
}

}  // namespace

/// The caller fills a chunk, a thread writes it to a segment, and the `IndexWriter` commits it.
class Writer::Pipeline {
 public:
  Pipeline(Folder folder, const Manifest& manifest, const WriterOptions& options)
      : image_(manifest.stream.image),
        chunk_size_(chunk_size_for(image_, options)),
        spare_buffers_(std::max<std::size_t>(
            2, options.staging_bytes / std::max(chunk_size_, options.chunk_bytes))),
        readings_(manifest.stream.planes),
        destination_(std::move(folder), options.disk),
        segments_(destination_, manifest.stream, options, chunk_size_),
        index_(destination_),
        thread_([this, text = to_text(manifest, options.compress)] { run(text); }) {}
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() { drain(); }

  std::span<std::byte> room(Duration timeout) {
    if (filling_.used == chunk_size_) submit();
    if (!filling_.pixels) filling_.pixels = take_buffer(timeout);
    if (!filling_.pixels) return {};
    return filling_.pixels.bytes().first(chunk_size_).subspan(filling_.used);
  }

  void add_frame(std::uint64_t sequence, const FrameView& frame) {
    const std::size_t size = image_.size();
    if (frame.pixels.size() != size) {
      throw failure("a frame has {} bytes but its stream has {}: record each stream on its own",
                    frame.pixels.size(), size);
    }
    const auto place = room(forever).first(size);
    if (place.data() != frame.pixels.data()) std::memmove(place.data(), frame.pixels.data(), size);
    follow_camera_clock(frame.stamp);
    ++frames_added_;

    format::Record& record = records().emplace_back();
    record.type = format::Type::frame;
    record.flags = frame.stamp.flags;
    if (checksum(place) != frame.checksum) record.marks |= format::mark::arrived_corrupt;
    if (steady_camera_clock_) record.marks |= format::mark::steady_camera_clock;
    record.frame = {.sequence = sequence,
                    .id = frame.stamp.id,
                    .host_ns = frame.stamp.host_time.time_since_epoch().count(),
                    .camera_ns = frame.stamp.camera_time.count(),
                    .offset = filling_.used,
                    .stored_size = size,
                    .raw_size = size,
                    .checksum = frame.checksum,
                    .width = image_.width,
                    .height = image_.height,
                    .stride = image_.stride,
                    .pixel_format = static_cast<std::uint32_t>(image_.format),
                    .planes = 1};
    filling_.used += size;
  }

  void add_event(format::Type type, std::uint8_t code, const format::EventBody& body,
                 std::string_view text = {}) {
    format::append_text(records(), text);
    records().push_back(format::event_record(type, code, body));
  }

  void tick() {
    if ((filling_.records.empty() && readings_.empty()) || Clock::now() - begun_ < max_chunk_age)
      return;
    // While the disk is busy, sending off a part-filled chunk would only waste staging.
    if (in_flight_.load() == 0) submit();
  }

  Verdict finish(EndRecord end) {
    drain();
    end.readings.bytes = readings_file_.size();
    end.readings.crc = readings_file_.crc();
    for (const auto& [measurer, frames] : readings_.missing(frames_added_))
      end.readings.missing = std::max(end.readings.missing, frames);
    if (readings_error() != 0) end.readings.missing = frames_added_;
    return index_.finish(std::move(end));
  }

  [[nodiscard]] PendingReadings& readings() noexcept { return readings_; }
  [[nodiscard]] int readings_error() const noexcept { return readings_file_.error(); }
  [[nodiscard]] const Destination& destination() const noexcept { return destination_; }

  [[nodiscard]] WriterProgress progress() const {
    return {.frames = index_.frames(),
            .bytes = index_.bytes(),
            .unwritten = queued_bytes_.load() + filling_.used};
  }

 private:
  struct Chunk {
    StagingBuffer pixels;
    std::size_t used = 0;
    std::vector<format::Record> records;  ///< Frames' offsets count from the chunk's start.
    std::vector<std::byte> readings;
  };

  std::vector<format::Record>& records() {
    if (filling_.records.empty()) begun_ = Clock::now();
    return filling_.records;
  }

  void follow_camera_clock(const FrameStamp& stamp) noexcept {
    if ((stamp.flags & frame_flag::camera_time) == 0 || stamp.camera_time < last_camera_time_) {
      steady_camera_clock_ = false;
    }
    last_camera_time_ = stamp.camera_time;
  }

  /// The buffer freed last is used first, so a disk that keeps up touches little memory.
  StagingBuffer take_buffer(Duration timeout) {
    std::unique_lock lock(mutex_);
    if (free_.empty() && spare_buffers_ != 0) {
      --spare_buffers_;
      return StagingBuffer(chunk_size_);
    }
    const auto freed = [&] { return !free_.empty(); };
    if (timeout == forever) {
      freed_.wait(lock, freed);
    } else if (!freed_.wait_for(lock, timeout, freed)) {
      return {};
    }
    StagingBuffer buffer = std::move(free_.back());
    free_.pop_back();
    return buffer;
  }

  void submit() {
    const std::size_t records = filling_.records.size();
    filling_.readings = readings_.take();
    begun_ = Clock::now();
    ++in_flight_;
    queued_bytes_ += filling_.used;
    {
      const std::scoped_lock lock(mutex_);
      queue_.push_back(std::exchange(filling_, {}));
    }
    queued_.notify_one();
    filling_.records.reserve(records);
  }

  void drain() {
    if (!thread_.joinable()) return;
    submit();
    {
      const std::scoped_lock lock(mutex_);
      draining_ = true;
    }
    queued_.notify_one();
    thread_.join();
  }

  std::optional<Chunk> next_chunk() {
    std::unique_lock lock(mutex_);
    queued_.wait(lock, [&] { return draining_ || !queue_.empty(); });
    if (queue_.empty()) return std::nullopt;
    Chunk chunk = std::move(queue_.front());
    queue_.pop_front();
    return chunk;
  }

  void run(const std::string& manifest) {
    destination_.begin(Destination::Work::pixels);
    index_.begin(manifest);
    destination_.end(Destination::Work::pixels);
    while (auto chunk = next_chunk()) {
      destination_.begin(Destination::Work::pixels);
      index_.reserve(chunk->records.size());
      const std::size_t written =
          destination_.failed() ? 0 : segments_.write(chunk->pixels, chunk->used, chunk->records);
      index_.add(chunk->records, written, segments_.segment());
      if (!destination_.failed()) readings_file_.append(chunk->readings);
      destination_.end(Destination::Work::pixels);
      if (chunk->pixels) {
        const std::scoped_lock lock(mutex_);
        free_.push_back(std::move(chunk->pixels));
      }
      queued_bytes_ -= chunk->used;
      --in_flight_;
      freed_.notify_one();
    }
    segments_.trim();
    destination_.begin(Destination::Work::pixels);
    readings_file_.sync();
    destination_.end(Destination::Work::pixels);
  }

  // The caller's.
  ImageLayout image_;
  std::size_t chunk_size_;
  std::size_t spare_buffers_;
  Chunk filling_;
  PendingReadings readings_;
  std::uint64_t frames_added_ = 0;
  Clock::time_point begun_;
  bool steady_camera_clock_ = true;
  Duration last_camera_time_ = Duration::min();

  std::mutex mutex_;
  std::condition_variable queued_;
  std::condition_variable freed_;
  std::deque<Chunk> queue_;
  std::vector<StagingBuffer> free_;
  bool draining_ = false;
  std::atomic<std::size_t> in_flight_ = 0;
  std::atomic<std::uint64_t> queued_bytes_ = 0;

  Destination destination_;
  SegmentWriter segments_;
  IndexWriter index_;
  ReadingsFile readings_file_{destination_};
  std::thread thread_;
};

Writer::Writer(Folder folder, const Manifest& manifest, const WriterOptions& options)
    : pipeline_(std::make_unique<Pipeline>(std::move(folder), manifest, options)) {}

Writer::~Writer() = default;

std::span<std::byte> Writer::room(Duration timeout) { return pipeline_->room(timeout); }

void Writer::add_frame(std::uint64_t sequence, const FrameView& frame) {
  pipeline_->add_frame(sequence, frame);
}

void Writer::add_gap(GapCause cause, std::uint64_t count) {
  if (count == 0) return;
  pipeline_->add_event(format::Type::gap, static_cast<std::uint8_t>(cause), {.count = count});
}

void Writer::add_trigger(const ring::Trigger& trigger) {
  pipeline_->add_event(
      format::Type::trigger, 0,
      {.sequence = trigger.sequence, .host_ns = trigger.time.time_since_epoch().count()},
      trigger.source);
}

void Writer::add_setting(const SettingRecord& setting) {
  pipeline_->add_event(
      format::Type::setting, 0,
      {.sequence = setting.sequence, .host_ns = setting.time.time_since_epoch().count()},
      setting.text);
}

void Writer::add_message(const MessageRecord& message) {
  pipeline_->add_event(format::Type::message, message.alarm ? 1 : 0,
                       {.host_ns = message.time.time_since_epoch().count()}, message.text);
}

PendingReadings& Writer::readings() noexcept { return pipeline_->readings(); }

int Writer::readings_error() const noexcept { return pipeline_->readings_error(); }

void Writer::tick() { pipeline_->tick(); }

Verdict Writer::finish(EndRecord end) { return pipeline_->finish(std::move(end)); }

std::optional<std::string> Writer::error() const { return pipeline_->destination().error(); }

std::filesystem::path Writer::folder() const { return pipeline_->destination().path(); }

Duration Writer::disk_busy_for() const noexcept { return pipeline_->destination().busy_for(); }

WriterProgress Writer::progress() const { return pipeline_->progress(); }

}  // namespace ringside::recording
