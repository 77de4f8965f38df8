#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "core/recording/segment_writer.hpp"

namespace ringside::recording {

/// Syncs pixels and then names them in the index, several times a second. It has a thread of its
/// own so that the next pixels are written meanwhile. One other thread calls it.
class IndexWriter {
 public:
  explicit IndexWriter(Destination& destination) noexcept : destination_(destination) {}
  IndexWriter(const IndexWriter&) = delete;
  IndexWriter& operator=(const IndexWriter&) = delete;
  ~IndexWriter() { drain(); }

  /// Creates the index and then the manifest, or leaves neither.
  void begin(const std::string& manifest);
  /// Takes disk space for that many more records and for the end, before pixels can use it up.
  void reserve(std::size_t records);
  /// The pixels of the first `written` records are in `segment`. Waits if far behind.
  void add(std::span<const format::Record> records, std::size_t written,
           const std::shared_ptr<SegmentFile>& segment);
  /// Commits what was added. Nothing may be added afterwards.
  void drain();
  [[nodiscard]] Verdict finish(EndRecord end);

  [[nodiscard]] std::uint64_t frames() const noexcept { return frames_.load(); }
  [[nodiscard]] std::uint64_t bytes() const noexcept { return bytes_.load(); }

 private:
  struct Backlog {
    std::vector<format::Record> records;
    std::size_t written = 0;
    std::vector<std::shared_ptr<SegmentFile>> segments;
  };

  void run();
  void commit(Backlog& backlog);
  [[nodiscard]] bool sync_pixels(const Backlog& backlog);
  /// Returns how many of the records reached the file.
  std::size_t append(std::span<format::Record> records);

  Destination& destination_;
  os::FileDescriptor file_;
  std::uint64_t promised_ = 0;  ///< Records that `reserve` was told of.
  std::uint64_t reserved_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  Backlog backlog_;
  bool draining_ = false;

  // The thread's, until it is drained.
  std::uint64_t records_ = 0;
  std::uint64_t corrupt_ = 0;
  std::uint64_t missing_ = 0;
  std::string last_segment_;
  bool broken_ = false;  ///< Once a frame is lost to the disk, all that follows waits for the end.
  std::uint64_t unwritten_ = 0;
  std::vector<format::Record> deferred_;
  std::atomic<std::uint64_t> frames_ = 0;
  std::atomic<std::uint64_t> bytes_ = 0;
  std::thread thread_;
};

}  // namespace ringside::recording
