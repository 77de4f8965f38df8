#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ringside::recording {

inline constexpr std::uint64_t largest_shot_number = 999'999'999'999'999;

/// What a numbered folder's name says: a repeated number is a further take.
struct Numbered {
  std::uint64_t number = 0;
  std::uint64_t take = 1;

  [[nodiscard]] static std::optional<Numbered> parse(const std::string& name,
                                                     std::string_view stem);
  /// The highest in `parent`, or the highest take of `number`.
  [[nodiscard]] static std::optional<Numbered> last_in(const std::filesystem::path& parent,
                                                       std::string_view stem,
                                                       std::optional<std::uint64_t> number = {});
  [[nodiscard]] std::string name(std::string_view stem) const;
  auto operator<=>(const Numbered&) const = default;
};

/// The folder that `Folder::claim_numbered` made last for `number`, or for the highest number. A
/// recording counts by the number that it states, whatever its folder has been renamed to. Throws
/// if `parent` cannot be read.
[[nodiscard]] std::optional<std::filesystem::path> find_numbered(
    const std::filesystem::path& parent, std::string_view stem,
    std::optional<std::uint64_t> number = {});

}  // namespace ringside::recording
