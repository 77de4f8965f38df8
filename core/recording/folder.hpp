#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "core/os/file_descriptor.hpp"

namespace ringside::recording {

/// An empty folder, locked for one recording. If it is still empty in the end, whatever was
/// created for it is removed again.
class Folder {
 public:
  /// Creates `path` if need be. Throws if it holds anything, is taken or cannot be written.
  [[nodiscard]] static Folder claim(const std::filesystem::path& path);
  /// Claims `parent`/STEM-0042, or STEM-0042-2 and so on if that is used. With no `number`, takes
  /// the one after the highest there.
  [[nodiscard]] static Folder claim_numbered(const std::filesystem::path& parent,
                                             std::string_view stem,
                                             std::optional<std::uint64_t> number = {});

  Folder(Folder&& other) noexcept = default;
  Folder& operator=(Folder&&) = delete;
  ~Folder();

  /// Claims a folder inside this one. The last of them to go unused takes this one along.
  [[nodiscard]] Folder claim_inside(std::string_view name) const;
  /// Leaves the folder to another process that has inherited it.
  void disown() noexcept;

  /// Absolute.
  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
  [[nodiscard]] std::optional<std::uint64_t> number() const noexcept { return number_; }
  [[nodiscard]] int descriptor() const noexcept { return lock_.get(); }

 private:
  Folder() = default;
  [[nodiscard]] static std::optional<Folder> try_claim(const std::filesystem::path& path);

  std::filesystem::path path_;
  std::optional<std::uint64_t> number_;
  std::vector<std::filesystem::path> created_;  ///< Outermost first.
  os::FileDescriptor lock_;
};

/// True while an archiver has the folder, armed or recording.
[[nodiscard]] bool is_claimed(const std::filesystem::path& folder);

/// The folder that `claim_numbered` made last for `number`, or for the highest number.
[[nodiscard]] std::optional<std::filesystem::path> find_numbered(
    const std::filesystem::path& parent, std::string_view stem,
    std::optional<std::uint64_t> number = {});

struct DiskSpace {
  std::uint64_t free = 0;
  std::uint64_t total = 0;

  /// What the archiver leaves free unless told otherwise: 1 GiB, or 2% of a small disk.
  [[nodiscard]] std::uint64_t default_reserve() const noexcept;
};

/// Nothing if the file system does not say.
[[nodiscard]] std::optional<DiskSpace> disk_space(const std::filesystem::path& folder);

}  // namespace ringside::recording
