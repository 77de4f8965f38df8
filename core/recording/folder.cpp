#include "core/recording/folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <ranges>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/os/files.hpp"
#include "core/os/liveness.hpp"

namespace ringside::recording {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_folder(const fs::path& path, int error) {
  throw bad_input("cannot record into {} ({}): {}", in_quotes(path.string()), errno_text(error),
                  remedy_for(error, "choose a folder that you may write to"));
}

/// The root of a freshly formatted disk has a lost+found, and is empty all the same. So is a folder
/// with the lock file of an archiver that died.
bool holds_nothing(const fs::path& path) {
  return std::ranges::all_of(os::list_folder(path), [](const fs::path& entry) {
    return entry.filename() == "lost+found" || entry.filename() == FolderLock::file_name;
  });
}

}  // namespace

std::optional<Folder> Folder::try_claim(const fs::path& path) {
  if (path.empty()) throw bad_input("the folder's name is empty: give --out a path");
  Folder folder;
  for (const fs::path& part : fs::absolute(path)) {
    if (part.empty() || part == ".") continue;
    folder.path_ /= part;
    if (::mkdir(folder.path_.c_str(), 0777) == 0) {
      folder.created_.push_back(folder.path_);
    } else if (const int error = errno; ::access(folder.path_.c_str(), F_OK) != 0) {
      refuse_folder(path, error);
    }
  }
  std::error_code ignored;
  if (fs::path real = fs::canonical(folder.path_, ignored); !real.empty()) folder.path_ = real;

  os::FileDescriptor opened = open_folder(folder.path_);
  if (!opened && errno != ENOTDIR) refuse_folder(path, errno);
  auto lock =
      opened && holds_nothing(folder.path_) ? FolderLock::take(std::move(opened)) : std::nullopt;
  if (!lock || !holds_nothing(folder.path_)) {
    folder.created_.clear();
    return std::nullopt;
  }
  folder.lock_ = std::move(*lock);

  // Only a real file tells whether the file system takes one, and the shot is too late to learn.
  constexpr const char* probe = ".probe";
  // It is closed first, as NFS keeps a file that is removed while open under another name.
  if (!os::FileDescriptor(
          ::openat(folder.descriptor(), probe, O_WRONLY | O_CREAT | O_CLOEXEC, 0600))) {
    refuse_folder(path, errno);
  }
  ::unlinkat(folder.descriptor(), probe, 0);
  return folder;
}

Folder Folder::claim(const fs::path& path) {
  if (auto folder = try_claim(path)) return std::move(*folder);
  const std::string name = in_quotes(path.string());
  if (!fs::is_directory(path)) throw bad_input("{} is a file: choose a new or empty folder", name);
  if (is_claimed(path)) throw bad_input("another archiver has {}: choose another folder", name);
  throw bad_input("{} is not empty, and nothing is overwritten: choose a new or empty folder",
                  name);
}

Folder Folder::claim_numbered(const fs::path& parent, std::string_view stem,
                              std::optional<std::uint64_t> number) {
  if (parent.empty()) throw bad_input("the folder's name is empty: give --out a path");
  Numbered next = Numbered::last_in(parent, stem, number).value_or(Numbered{number.value_or(0), 0});
  while (true) {
    next = number ? Numbered{*number, next.take + 1} : Numbered{next.number + 1, 1};
    if (auto folder = try_claim(parent / next.name(stem))) {
      folder->number_ = next.number;
      return std::move(*folder);
    }
  }
}

Folder Folder::inherit(const fs::path& path, std::optional<std::uint64_t> number,
                       std::vector<fs::path> made, int first_lock) {
  std::error_code error;
  if (!fs::equivalent(os::path_of_descriptor(first_lock), path, error)) {
    throw bad_input("no claim on {} was handed over: use `ringside arm`", in_quotes(path.string()));
  }
  Folder folder;
  folder.path_ = path;
  folder.number_ = number;
  folder.created_ = std::move(made);
  folder.lock_ = FolderLock::inherit(first_lock);
  return folder;
}

Folder Folder::claim_inside(std::string_view name) const {
  Folder inner = claim(path_ / name);
  inner.number_ = number_;
  inner.created_.insert(inner.created_.begin(), created_.begin(), created_.end());
  return inner;
}

bool Folder::is_deleted() const noexcept {
  struct stat status{};
  return ::fstat(descriptor(), &status) == 0 && status.st_nlink == 0;
}

Folder Folder::claim_again() {
  disown();
  Folder fresh = claim(path_);
  fresh.number_ = number_;
  return fresh;
}

void Folder::disown() noexcept {
  created_.clear();
  lock_.disown();
}

Folder::~Folder() {
  // The lock file first, but not the lock: whoever waits for that expects the folder to be gone.
  lock_.remove_file();
  for (const fs::path& path : std::views::reverse(created_)) ::rmdir(path.c_str());
}

}  // namespace ringside::recording
