#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Words and numbers, as files' headers spell them.
namespace ringside::files {

/// UTF-8, up to the first zero.
[[nodiscard]] std::string from_utf16(std::string_view bytes, bool big_endian);
/// Nothing unless the text is one finite number, with or without spaces around it.
[[nodiscard]] std::optional<double> number_in(std::string_view text) noexcept;
/// The same for a whole number that is not negative.
[[nodiscard]] std::optional<std::uint64_t> count_in(std::string_view text) noexcept;
/// True if it has no fraction, and fits in 64 bits with its sign.
[[nodiscard]] bool is_whole(double number) noexcept;

}  // namespace ringside::files
