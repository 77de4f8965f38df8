#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ringside::ring {

[[nodiscard]] bool is_ring_name(std::string_view name) noexcept;
/// Throws unless `is_ring_name`.
void check_name(std::string_view name);
/// "A,B,C", each checked, without repeats.
[[nodiscard]] std::vector<std::string> parse_names(std::string_view names);
/// Where the ring's shared-memory object shows in the file system.
[[nodiscard]] std::filesystem::path path_of(std::string_view name);
/// The names of all rings on this host, live or not, sorted.
[[nodiscard]] std::vector<std::string> list_names();
/// The bytes that new rings can still take.
[[nodiscard]] std::uint64_t free_shared_memory();

}  // namespace ringside::ring
