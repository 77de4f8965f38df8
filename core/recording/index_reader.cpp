#include "core/recording/index_reader.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "core/base/text.hpp"
#include "core/recording/disk.hpp"

namespace ringside::recording {

class IndexReader::Surveyor {
 public:
  Surveyor(IndexReader& index, const std::filesystem::path& path)
      : index_(index),
        path_(path),
        survey_(index.survey_),
        count_(survey_.bytes / format::record_size) {}

  void run() {
    while (!survey_.end) {
      skip_frames();
      const auto record = next_valid();
      if (!record) return;
      take(*record);
    }
  }

 private:
  static constexpr std::size_t max_text = 65'536;

  /// Nothing if it is damaged or beyond the end.
  std::optional<format::Record> at(std::uint64_t position) {
    if (position >= count_) return std::nullopt;
    const std::uint64_t page = position / page_.size();
    if (page != page_number_) {
      page_number_ = page;
      errno = 0;
      page_filled_ = read_at(index_.file_.get(), std::as_writable_bytes(std::span(page_)),
                             page * sizeof(page_)) /
                     format::record_size;
      if (page_filled_ < page_.size() && errno != 0 && errno != EINTR)
        throw unreadable(path_, errno);
    }
    const std::size_t place = position % page_.size();
    if (place >= page_filled_ || !page_[place].is_sealed()) return std::nullopt;
    return page_[place];
  }

  bool only_frames_for(std::uint64_t records) {
    const auto record = at(position_ + records);
    return record && record->frames_before == survey_.frames + records;
  }

  /// Gallops as far as it can prove to be frames. Damage only makes it stop early.
  void skip_frames() {
    std::uint64_t proven = 0;
    std::uint64_t step = 1;
    for (; only_frames_for(proven + step); step *= 2) proven += step;
    while ((step /= 2) != 0) {
      if (only_frames_for(proven + step)) proven += step;
    }
    if (proven != 0) text_.clear();
    position_ += proven;
    survey_.frames += proven;
  }

  /// Passes over damage. Damage with nothing valid after it is the tail, and is dropped.
  std::optional<format::Record> next_valid() {
    for (std::uint64_t passed = 0; position_ + passed < count_; ++passed) {
      const auto record = at(position_ + passed);
      if (!record || record->frames_before < survey_.frames ||
          record->frames_before - survey_.frames > passed) {
        continue;
      }
      if (passed != 0) {
        survey_.damaged_records += passed - (record->frames_before - survey_.frames);
        survey_.frames = record->frames_before;
        position_ += passed;
        text_.clear();
        begin_run();
      }
      return record;
    }
    return std::nullopt;
  }

  void begin_run() {
    if (index_.runs_.back().frame == survey_.frames) index_.runs_.pop_back();
    index_.runs_.push_back({.frame = survey_.frames, .position = position_});
  }

  void take(const format::Record& record) {
    ++position_;
    if (record.type == format::Type::frame) {
      ++survey_.frames;
      text_.clear();
      return;
    }
    begin_run();
    if (record.type != format::Type::text) {
      take_event(record, valid_utf8(std::exchange(text_, {})));
    } else if (text_.size() < max_text) {
      text_.append(record.text.data(), std::min<std::size_t>(record.code, record.text.size()));
    }
  }

  void take_event(const format::Record& record, std::string text) {
    const format::EventBody& event = record.event;
    const Clock::time_point time{Duration(event.host_ns)};
    if (record.type == format::Type::gap) {
      survey_.gaps.push_back({survey_.frames, event.count, static_cast<GapCause>(record.code)});
    } else if (record.type == format::Type::trigger) {
      survey_.triggers.push_back({0, event.sequence, time, std::move(text)});
    } else if (record.type == format::Type::setting) {
      survey_.settings.push_back({0, event.sequence, time, std::move(text)});
    } else if (record.type == format::Type::message) {
      survey_.messages.push_back({0, time, record.code != 0, std::move(text)});
    } else if (record.type == format::Type::end) {
      const auto end = static_cast<End>(record.code);
      survey_.end = {
          .end = end >= End::finished && end <= End::producer_lost ? end : End::failed,
          .cut_short = (record.marks & format::mark::cut_short) != 0,
          .corrupt = event.count,
          .time = time,
          .reason = std::move(text),
          .outcome = event.sequence < static_cast<std::uint64_t>(Outcome::open)
                         ? static_cast<Outcome>(event.sequence)
                         : Outcome::unstated,
          .readings = {event.readings_missing, event.readings_bytes, event.readings_crc}};
    }
  }

  IndexReader& index_;
  const std::filesystem::path& path_;
  Survey& survey_;
  std::uint64_t count_;
  std::uint64_t position_ = 0;
  std::string text_;
  std::array<format::Record, 32> page_{};
  std::optional<std::uint64_t> page_number_;
  std::size_t page_filled_ = 0;
};

IndexReader::IndexReader(const std::filesystem::path& path) : file_(open_stored(path)) {
  if (!file_ && errno != ENOENT) throw unreadable(path, errno);
  if (!file_) return;
  survey_.bytes = static_cast<std::uint64_t>(std::max<off_t>(0, ::lseek(file_.get(), 0, SEEK_END)));
  Surveyor(*this, path).run();
}

void IndexReader::read_frames(std::uint64_t first, std::span<format::Record> records) const {
  while (!records.empty()) {
    const auto next = std::ranges::upper_bound(runs_, first, {}, &Run::frame);
    const Run& run = *std::prev(next);
    const auto part = next == runs_.end()
                          ? records
                          : records.first(std::min(records.size(), next->frame - first));
    const std::size_t filled = read_at(file_.get(), std::as_writable_bytes(part),
                                       (run.position + first - run.frame) * format::record_size) /
                               format::record_size;
    for (std::size_t i = 0; i < part.size(); ++i, ++first) {
      format::Record& record = part[i];
      if (i >= filled || record.type != format::Type::frame || record.frames_before != first ||
          !record.is_sealed()) {
        record = {};
      }
    }
    records = records.subspan(part.size());
  }
}

}  // namespace ringside::recording
