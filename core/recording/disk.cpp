#include "core/recording/disk.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/os/liveness.hpp"

namespace ringside::recording {
namespace {

/// False if the descriptor was buffered already.
bool turn_buffered(int descriptor) {
  const int flags = ::fcntl(descriptor, F_GETFL);
  return flags >= 0 && (flags & O_DIRECT) != 0 &&
         ::fcntl(descriptor, F_SETFL, flags & ~O_DIRECT) == 0;
}

}  // namespace

ssize_t Disk::write(File /*file*/, int descriptor, std::span<const std::byte> bytes,
                    std::uint64_t offset) {
  return ::pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
}

int Disk::sync(File /*file*/, int descriptor) { return ::fdatasync(descriptor); }

Disk::Written Disk::write_all(File file, int descriptor, std::span<const std::byte> bytes,
                              std::uint64_t offset) {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = write(file, descriptor, bytes.subspan(done), offset + done);
    if (count > 0) {
      done += static_cast<std::size_t>(count);
      continue;
    }
    const int error = count == 0 ? ENOSPC : errno;
    if (error == EINTR || (error == EINVAL && turn_buffered(descriptor))) continue;
    return {.bytes = done, .error = error};
  }
  return {.bytes = done};
}

os::FileDescriptor open_stored(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error)) {
    return os::FileDescriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  }
  errno = error ? error.value() : ENOENT;
  return {};
}

std::filesystem::path present_path(int folder, const std::filesystem::path& known) {
  std::error_code error;
  const std::filesystem::path link = os::path_of_descriptor(folder);
  if (std::filesystem::equivalent(link, known, error)) return known;
  const std::filesystem::path moved = std::filesystem::canonical(link, error);
  return error ? known : moved;
}

Error unreadable(const std::filesystem::path& path, int error) {
  return bad_input("cannot read {} ({}): {}", in_quotes(path.string()), errno_text(error),
                   remedy_for(error, "check its permissions, or restore it from a copy"));
}

std::size_t read_at(int descriptor, std::span<std::byte> bytes, std::uint64_t offset) noexcept {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = ::pread(descriptor, bytes.data() + done, bytes.size() - done,
                                  static_cast<off_t>(offset + done));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    done += static_cast<std::size_t>(count);
  }
  return done;
}

}  // namespace ringside::recording
