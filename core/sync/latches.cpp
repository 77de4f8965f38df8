#include "core/sync/latches.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <fstream>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/os/file_descriptor.hpp"
#include "core/os/files.hpp"
#include "core/ring/name.hpp"

namespace ringside::sync {
namespace {

constexpr std::string_view latch_word = "ringside-latch";

}  // namespace

LatchFiles::LatchFiles(std::string_view ring, std::string_view sync,
                       std::span<const status::Limit> limits) {
  const std::vector<std::string> keys = readings::keys_of(limits);
  for (std::size_t index = 0; index < limits.size(); ++index) {
    const std::string whose = fmt::format("{} {}", sync, keys[index]);
    files_.push_back(ring::path_of(ring).replace_filename(
        fmt::format("{}@{}@{}@{:08x}", latch_word, ring, limits[index].reading,
                    checksum(std::as_bytes(std::span(whose))))));
  }
}

std::vector<std::optional<double>> LatchFiles::load(std::span<const status::Limit> limits) const {
  std::vector<std::optional<double>> bounds(files_.size());
  for (std::size_t index = 0; index < files_.size(); ++index) {
    if (::access(files_[index].c_str(), F_OK) != 0) continue;
    // An empty file is a latch all the same.
    double stored = 0;
    bounds[index] = std::ifstream(files_[index]) >> stored ? stored : limits[index].value;
  }
  return bounds;
}

int LatchFiles::store(const readings::LimitWatch& watch, std::uint64_t cleared) const noexcept {
  int error = 0;
  for (std::size_t index = 0; index < files_.size(); ++index) {
    const char* const file = files_[index].c_str();
    const std::uint64_t bit = readings::LimitWatch::bit(index);
    if ((watch.latched() & bit) != 0) {
      const os::FileDescriptor made(::open(file, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644));
      if (!made && errno != EEXIST) error = errno;
      if (!made) continue;
      const status::Limit& limit = watch.limits()[index];
      std::array<char, 32> text{};
      char* const end =
          std::to_chars(text.begin(), text.end(), limit.latched_at.value_or(limit.value)).ptr;
      static_cast<void>(os::write_all(made.get(), {text.begin(), end}));
    } else if ((cleared & bit) != 0 && ::unlink(file) != 0 && errno != ENOENT) {
      error = errno;
    }
  }
  return error;
}

void LatchFiles::remove_all_but(const LatchFiles& kept) const noexcept {
  for (const std::filesystem::path& file : files_) {
    if (std::ranges::count(kept.files_, file) == 0) ::unlink(file.c_str());
  }
}

std::vector<std::string> LatchFiles::remove(std::string_view ring, std::string_view reading) {
  std::vector<std::string> removed;
  for (const auto& entry : os::list_folder(ring::path_of(ring).parent_path())) {
    const std::vector<std::string> parts = split(entry.path().filename().native(), '@');
    if (parts.size() != 4 || parts[0] != latch_word || parts[1] != ring) continue;
    if (!reading.empty() && parts[2] != reading) continue;
    if (::unlink(entry.path().c_str()) != 0 && errno != ENOENT) {
      throw failure("cannot reset the latch of {} ({}): do it as the user who ran sync",
                    in_quotes(parts[2]), errno_text(errno));
    }
    removed.push_back(parts[2]);
  }
  return removed;
}

}  // namespace ringside::sync
