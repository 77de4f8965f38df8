#pragma once

#include <compare>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The order of frames, from the numbers in their files' names.
namespace ringside::files {

struct FrameName {
  /// Some text, and the number that follows it.
  struct Piece {
    std::string text;
    bool numbered = false;
    long double value = 0;
    std::size_t length = 0;  ///< Of `digits`, which order what `value` cannot tell apart.
    std::string digits{};

    std::partial_ordering operator<=>(const Piece&) const = default;
  };

  std::string series;         ///< The name in lower case, with "/" for each number and its sign.
  std::vector<Piece> pieces;  ///< These sort in the frames' order.
  /// Its last number is a counter that was read as positive, though its hyphen could be a minus.
  bool may_be_negative = false;
};

/// Reads names together, since only the others tell a minus from a hyphen, and a decimal point from
/// the dot before a counter. With `last_is_signed`, a hyphen before a name's last number is a
/// minus.
[[nodiscard]] std::vector<FrameName> read_frame_names(std::span<const std::string> stems,
                                                      bool last_is_signed = false);

/// True if a file or a dataset is named as a dark, a flat, a mask or a background.
[[nodiscard]] bool names_calibration(std::string_view name);
/// The runs of two or more letters, in lower case.
[[nodiscard]] std::vector<std::string> words_in(std::string_view name);

}  // namespace ringside::files
