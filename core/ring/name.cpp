#include "core/ring/name.hpp"

#include <sys/statvfs.h>

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/os/files.hpp"

namespace ringside::ring {
namespace {

constexpr const char* shared_memory_folder = "/dev/shm";
constexpr std::string_view object_prefix = "ringside.";

}  // namespace

bool is_ring_name(std::string_view name) noexcept {
  const auto alphanumeric = [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
  };
  return !name.empty() && name.size() <= 64 && alphanumeric(name.front()) &&
         std::ranges::all_of(
             name, [&](char c) { return alphanumeric(c) || c == '.' || c == '_' || c == '-'; });
}

void check_name(std::string_view name) {
  if (is_ring_name(name)) return;
  throw bad_input(
      "{} cannot name a ring: use up to 64 letters, digits, dots, dashes and underscores, starting "
      "with a letter or digit",
      in_quotes(name));
}

std::vector<std::string> parse_names(std::string_view names) {
  std::vector<std::string> rings;
  for (const std::string& name : split(names, ',')) {
    check_name(name);
    if (std::ranges::find(rings, name) == rings.end()) rings.push_back(name);
  }
  return rings;
}

std::filesystem::path path_of(std::string_view name) {
  check_name(name);
  return std::filesystem::path(shared_memory_folder) / (std::string(object_prefix) += name);
}

std::vector<std::string> list_names() {
  std::vector<std::string> names;
  for (const auto& entry : os::list_folder(shared_memory_folder)) {
    const std::string file = entry.path().filename();
    if (!file.starts_with(object_prefix)) continue;
    std::string name = file.substr(object_prefix.size());
    if (is_ring_name(name)) names.push_back(std::move(name));
  }
  std::ranges::sort(names);
  return names;
}

std::uint64_t free_shared_memory() {
  struct statvfs space{};
  if (::statvfs(shared_memory_folder, &space) != 0) return 0;
  // A tmpfs mounted with no limit reports no blocks at all.
  return space.f_blocks == 0 ? UINT64_MAX : std::uint64_t{space.f_bavail} * space.f_frsize;
}

}  // namespace ringside::ring
