#include "core/recording/numbered.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <tuple>

#include "core/base/errors.hpp"
#include "core/os/files.hpp"
#include "core/recording/folder_lock.hpp"
#include "core/recording/format.hpp"
#include "core/recording/manifest.hpp"
#include "core/recording/shot_folder.hpp"

namespace ringside::recording {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> folders_in(const fs::path& parent) {
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : os::list_folder(parent)) {
    if (std::error_code ignored; entry.is_directory(ignored)) folders.push_back(entry.path());
  }
  return folders;
}

/// A shot's folder. Of two with one number, the greater is the later take.
struct Candidate {
  std::uint64_t number = 0;
  bool claimed = false;
  fs::file_time_type begun{};
  fs::path path;

  bool operator<(const Candidate& other) const {
    return std::tie(number, claimed, begun, path) <
           std::tie(other.number, other.claimed, other.begun, other.path);
  }
};

/// By the number in its recording, or in that of one of its rings; failing that, by its name.
std::optional<Candidate> candidate_at(const fs::path& folder,
                                      const std::optional<Numbered>& named) {
  std::error_code error;
  try {
    const bool single = fs::exists(folder / format::manifest_name, error);
    if (const auto list = single ? std::nullopt : ShotList::in(folder)) {
      return Candidate{
          list->number, false,
          fs::file_time_type::clock::from_sys(std::chrono::sys_time<Duration>(list->utc)), folder};
    }
    for (const fs::path& place : single ? std::vector{folder} : folders_in(folder)) {
      const auto begun = fs::last_write_time(place / format::manifest_name, error);
      if (error) continue;
      const ShotInfo shot = load_manifest(place).shot;
      // One ring of several is no shot by itself, and a folder of shots is none either.
      if (single && shot.rings.size() > 1 && !named) return std::nullopt;
      if (!shot.number || (!single && shot.rings.size() < 2)) break;
      return Candidate{*shot.number, is_claimed(place), begun, folder};
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): whoever opens it is told the reason.
  }
  if (!named) return std::nullopt;
  return Candidate{named->number, is_claimed(folder), fs::last_write_time(folder, error), folder};
}

}  // namespace

std::string Numbered::name(std::string_view stem) const {
  return take == 1 ? fmt::format("{}-{:04}", stem, number)
                   : fmt::format("{}-{:04}-{}", stem, number, take);
}

std::optional<Numbered> Numbered::parse(const std::string& name, std::string_view stem) {
  if (name.size() <= stem.size() + 1) return std::nullopt;
  Numbered found;
  const char* end = name.data() + name.size();
  const char* stop = std::from_chars(name.data() + stem.size() + 1, end, found.number).ptr;
  if (stop != end) std::from_chars(stop + 1, end, found.take);
  // The count could not go on from a larger one.
  if (name != found.name(stem) || std::max(found.number, found.take) > largest_shot_number)
    return {};
  return found;
}

std::optional<Numbered> Numbered::last_in(const fs::path& parent, std::string_view stem,
                                          std::optional<std::uint64_t> number) {
  std::optional<Numbered> last;
  // A given number needs no list, and a parent out of reach is refused when it is claimed.
  if (::access(parent.c_str(), number ? R_OK : X_OK) != 0) return last;
  for (const fs::path& entry : os::list_folder(parent)) {
    const auto found = parse(entry.filename().string(), stem);
    if (found && (!number || found->number == *number)) last = std::max(last, found);
  }
  return last;
}

std::optional<fs::path> find_numbered(const fs::path& parent, std::string_view stem,
                                      std::optional<std::uint64_t> number) {
  const auto wanted = [&](std::uint64_t found) { return !number || found == *number; };
  std::optional<Candidate> best;
  std::map<std::pair<std::uint64_t, std::uint64_t>, fs::path, std::greater<>> by_name;
  const auto weigh = [&](const fs::path& path, const std::optional<Numbered>& named) {
    const auto candidate = candidate_at(path, named);
    if (!candidate || !wanted(candidate->number)) return false;
    if (!best || *best < *candidate) best = candidate;
    return named && named->number == candidate->number;
  };
  const auto path_of_best = [&] { return best ? std::optional(best->path) : std::nullopt; };
  for (const fs::path& path : folders_in(parent)) {
    if (const auto named = Numbered::parse(path.filename().string(), stem)) {
      by_name[{named->number, named->take}] = path;
    } else {
      weigh(path, std::nullopt);
    }
  }
  // Most names tell the truth, so the thousands of others are read only if none such is found.
  for (const bool likely : {true, false}) {
    for (const auto& [name, path] : by_name) {
      if (wanted(name.first) == likely && weigh(path, Numbered{name.first, name.second}))
        return path_of_best();
    }
  }
  return path_of_best();
}

}  // namespace ringside::recording
