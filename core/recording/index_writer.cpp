#include "core/recording/index_writer.hpp"

#include <fcntl.h>

#include <cerrno>
#include <tuple>

namespace ringside::recording {
namespace {

constexpr auto commit_interval = std::chrono::milliseconds(250);
constexpr std::size_t max_backlog = 131'072;  // Records: 16 MiB.
constexpr std::uint64_t records_kept_for_end = 64;
constexpr std::uint64_t reservation_step = 512;

}  // namespace

void IndexWriter::begin(const std::string& manifest) {
  file_ = destination_.create(format::index_name);
  if (!file_) return;
  reserve(0);
  if (destination_.failed() || !destination_.publish_manifest(manifest)) {
    ::unlinkat(destination_.folder().descriptor(), format::index_name, 0);
    file_ = {};
    return;
  }
  thread_ = std::thread([this] { run(); });
}

void IndexWriter::reserve(std::size_t records) {
  promised_ += records;
  const std::uint64_t needed = promised_ + records_kept_for_end;
  if (!file_ || needed <= reserved_) return;
  const std::uint64_t wanted = needed + std::max<std::uint64_t>(reservation_step, records * 4);
  if (::fallocate(file_.get(), FALLOC_FL_KEEP_SIZE,
                  static_cast<off_t>(reserved_ * format::record_size),
                  static_cast<off_t>((wanted - reserved_) * format::record_size)) != 0 &&
      (errno == ENOSPC || errno == EDQUOT)) {
    destination_.fail(format::index_name, errno);
  }
  reserved_ = wanted;
}

void IndexWriter::add(std::span<const format::Record> records, std::size_t written,
                      const std::shared_ptr<SegmentFile>& segment) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !file_ || backlog_.records.size() < max_backlog; });
  if (backlog_.written == backlog_.records.size()) backlog_.written += written;
  backlog_.records.insert(backlog_.records.end(), records.begin(), records.end());
  if (segment && (backlog_.segments.empty() || backlog_.segments.back() != segment)) {
    backlog_.segments.push_back(segment);
  }
  if (backlog_.records.size() >= max_backlog / 2) changed_.notify_all();
}

void IndexWriter::run() {
  Backlog taken;
  auto due = Clock::now() + commit_interval;
  for (bool last = false; !last;) {
    {
      std::unique_lock lock(mutex_);
      changed_.wait_until(lock, due,
                          [&] { return draining_ || backlog_.records.size() >= max_backlog / 2; });
      last = draining_;
      std::swap(taken, backlog_);
    }
    changed_.notify_all();
    due = Clock::now() + commit_interval;
    destination_.begin(Destination::Work::index);
    commit(taken);
    destination_.check_files(1);
    destination_.end(Destination::Work::index);
  }
}

void IndexWriter::commit(Backlog& backlog) {
  const std::span records(backlog.records);
  std::size_t named = 0;
  if (!broken_ && backlog.written != 0 && sync_pixels(backlog)) {
    named = append(records.first(backlog.written));
  }
  for (const format::Record& record : records.subspan(named)) {
    broken_ = true;
    if (record.type == format::Type::frame) {
      ++unwritten_;
    } else {
      deferred_.push_back(record);
    }
  }
  for (const format::Record& record : records) {
    if (record.type == format::Type::gap) missing_ += record.event.count;
  }
  backlog.records.clear();
  backlog.segments.clear();
  backlog.written = 0;
}

bool IndexWriter::sync_pixels(const Backlog& backlog) {
  for (const auto& segment : backlog.segments) {
    if (destination_.disk().sync(Disk::File::segment, segment->file.get()) != 0) {
      destination_.fail(segment->name, errno);
      return false;
    }
    if (std::exchange(last_segment_, segment->name) != segment->name) {
      ::fsync(destination_.folder().descriptor());
    }
  }
  return true;
}

std::size_t IndexWriter::append(std::span<format::Record> records) {
  if (!file_) return 0;
  std::uint64_t frames = frames_.load();
  for (format::Record& record : records) {
    record.frames_before = frames;
    record.seal();
    if (record.type == format::Type::frame) ++frames;
  }
  Disk& disk = destination_.disk();
  auto [bytes, error] = disk.write_all(Disk::File::index, file_.get(), std::as_bytes(records),
                                       records_ * format::record_size);
  if (error == 0 && disk.sync(Disk::File::index, file_.get()) != 0) error = errno;
  if (error != 0) destination_.fail(format::index_name, error);

  const auto done = records.first(bytes / format::record_size);
  records_ += done.size();
  for (const format::Record& record : done) {
    if (record.type != format::Type::frame) continue;
    ++frames_;
    bytes_ += record.frame.stored_size;
    if ((record.marks & format::mark::arrived_corrupt) != 0) ++corrupt_;
  }
  return done.size();
}

void IndexWriter::drain() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    draining_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

Verdict IndexWriter::finish(EndRecord end) {
  drain();
  destination_.begin(Destination::Work::index);
  commit(backlog_);  // Holds something only if the recording never began.
  destination_.check_files(SIZE_MAX);
  if (const auto error = destination_.error()) {
    end = {.end = End::failed,
           .reason = *error,
           .outcome = Outcome::write_failed,
           .readings = end.readings};
  }
  if (unwritten_ != 0) {
    deferred_.push_back(format::event_record(
        format::Type::gap, static_cast<std::uint8_t>(GapCause::write_failed), {0, unwritten_}));
  }
  format::append_text(deferred_, end.reason);
  deferred_.push_back(format::event_record(
      format::Type::end, static_cast<std::uint8_t>(end.end),
      {static_cast<std::uint64_t>(end.outcome), corrupt_, Clock::now().time_since_epoch().count(),
       end.readings.missing, end.readings.bytes, end.readings.crc}));
  if (end.cut_short) deferred_.back().marks = format::mark::cut_short;
  const bool ended = append(deferred_) == deferred_.size();
  // Gives back what was reserved and not used.
  if (file_) std::ignore = ::ftruncate(file_.get(), ::lseek(file_.get(), 0, SEEK_END));
  destination_.check_files(SIZE_MAX);
  destination_.end(Destination::Work::index);

  const auto error = destination_.error();
  return {.frames = frames_.load(),
          .missing = missing_ + unwritten_,
          .corrupt = corrupt_,
          .end = ended ? std::optional(error ? End::failed : end.end) : std::nullopt,
          .cut_short = end.cut_short,
          .reason = error.value_or(end.reason),
          .stated = error ? Outcome::write_failed : end.outcome};
}

}  // namespace ringside::recording
