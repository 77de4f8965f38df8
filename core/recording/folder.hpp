#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/recording/disk_space.hpp"
#include "core/recording/folder_lock.hpp"
#include "core/recording/numbered.hpp"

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
  /// Takes over the claim of the process that started this one, from its `made` and its `locks`,
  /// which are this process's descriptors from `first_lock` on.
  [[nodiscard]] static Folder inherit(const std::filesystem::path& path,
                                      std::optional<std::uint64_t> number,
                                      std::vector<std::filesystem::path> made, int first_lock);

  Folder(Folder&& other) noexcept = default;
  Folder& operator=(Folder&&) = delete;
  ~Folder();

  /// Claims a folder inside this one. The last of them to go unused takes this one along.
  [[nodiscard]] Folder claim_inside(std::string_view name) const;
  [[nodiscard]] bool is_deleted() const noexcept;
  /// Makes a deleted one anew. This one is then of no use.
  [[nodiscard]] Folder claim_again();
  /// Leaves the folder to another process that has inherited it.
  void disown() noexcept;

  /// Absolute.
  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
  [[nodiscard]] std::optional<std::uint64_t> number() const noexcept { return number_; }
  [[nodiscard]] int descriptor() const noexcept { return lock_.folder(); }
  [[nodiscard]] std::vector<int> locks() const { return lock_.descriptors(); }
  /// The folders that were created for it, outermost first.
  [[nodiscard]] const std::vector<std::filesystem::path>& made() const noexcept { return created_; }

 private:
  Folder() = default;
  [[nodiscard]] static std::optional<Folder> try_claim(const std::filesystem::path& path);

  std::filesystem::path path_;
  std::optional<std::uint64_t> number_;
  std::vector<std::filesystem::path> created_;
  FolderLock lock_;
};

}  // namespace ringside::recording
