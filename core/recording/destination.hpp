#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/recording/disk.hpp"
#include "core/recording/folder.hpp"

namespace ringside::recording {

/// What the threads of one writer share: the folder, the disk, and the first thing to go wrong.
class Destination {
 public:
  Destination(Folder folder, std::shared_ptr<Disk> disk)
      : folder_(std::move(folder)), disk_(std::move(disk)) {}

  [[nodiscard]] const Folder& folder() const noexcept { return folder_; }
  [[nodiscard]] Disk& disk() const noexcept { return *disk_; }

  /// A new file in the folder, or none after a call of `fail`.
  [[nodiscard]] os::FileDescriptor create(const std::string& name);
  /// Writes recording.json under another name, syncs it and renames it.
  [[nodiscard]] bool publish_manifest(const std::string& text);

  void fail(const std::string& name, int error);
  [[nodiscard]] bool failed() const noexcept { return failed_.load(); }
  [[nodiscard]] std::optional<std::string> error() const;

 private:
  Folder folder_;
  std::shared_ptr<Disk> disk_;
  std::atomic<bool> failed_ = false;
  mutable std::mutex mutex_;
  std::optional<std::string> error_;
};

}  // namespace ringside::recording
