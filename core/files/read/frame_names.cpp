#include "core/files/read/frame_names.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/base/text.hpp"

namespace ringside::files {
namespace {

/// A number as it is written, with the text before it.
struct WrittenNumber {
  std::string_view text;
  std::size_t hyphens = 0;  ///< Between the text and the digits.
  std::string_view whole{};
  std::string_view fraction{};
  int exponent = 0;
};

/// How the numbers at one place of a series are written.
struct NumberStyle {
  std::size_t fewest_hyphens = SIZE_MAX;
  std::size_t most_hyphens = 0;
  std::size_t shortest_fraction = SIZE_MAX;
  std::size_t longest_fraction = 0;
  bool round_fraction = false;

  void take(const WrittenNumber& number) {
    fewest_hyphens = std::min(fewest_hyphens, number.hyphens);
    most_hyphens = std::max(most_hyphens, number.hyphens);
    shortest_fraction = std::min(shortest_fraction, number.fraction.size());
    longest_fraction = std::max(longest_fraction, number.fraction.size());
    round_fraction |= number.fraction.size() > 1 && number.fraction.ends_with('0');
  }

  /// Nobody writes both 1.9 and 1.10 as decimals.
  [[nodiscard]] bool fraction_is_a_counter() const {
    return round_fraction && shortest_fraction != 0 && shortest_fraction != longest_fraction;
  }

  [[nodiscard]] bool is_negative(const WrittenNumber& number) const {
    if (fewest_hyphens != most_hyphens) return number.hyphens > fewest_hyphens;
    // After a word or a number, one hyphen that all the names have only separates.
    constexpr std::string_view separators = "_ =(";
    return number.hyphens > 1 || (number.hyphens == 1 && !number.text.empty() &&
                                  separators.find(number.text.back()) != std::string_view::npos);
  }
};

constexpr std::string_view decimal_digits = "0123456789";

std::string_view take_digits(std::string_view& rest) {
  const std::string_view digits = rest.substr(0, rest.find_first_not_of(decimal_digits));
  rest.remove_prefix(digits.size());
  return digits;
}

/// True if `rest` begins with one of `marks` and a digit.
bool begins_digits(std::string_view rest, std::string_view marks) {
  return rest.size() > 1 && marks.find(rest[0]) != std::string_view::npos &&
         decimal_digits.find(rest[1]) != std::string_view::npos;
}

long double value_of_digits(std::string_view digits) {
  long double value = 0;
  for (const char digit : digits) value = (value * 10) + (digit - '0');
  return value;
}

/// Takes what follows the whole part. A chain such as 12.30.05 is of whole numbers.
void take_fraction(std::string_view& rest, WrittenNumber& number) {
  if (begins_digits(rest, ".,") && number.text != "." && number.text != ",") {
    std::string_view after = rest.substr(1);
    const std::string_view fraction = take_digits(after);
    if (begins_digits(after, ".,")) return;
    number.fraction = fraction;
    rest = after;
  }
  // As printf writes it, so that "cam1e-1" and "e-0001" hold no exponent.
  if (rest.starts_with('e') && begins_digits(rest.substr(1), "+-") && number.whole.size() == 1) {
    std::string_view after = rest.substr(2);
    const std::string_view exponent = take_digits(after);
    if (exponent.size() != 2) return;
    number.exponent = static_cast<int>(value_of_digits(exponent)) * (rest[1] == '-' ? -1 : 1);
    rest = after;
  }
}

/// The last has only text.
std::vector<WrittenNumber> numbers_written_in(std::string_view rest) {
  std::vector<WrittenNumber> numbers;
  for (std::size_t at = 0; (at = rest.find_first_of(decimal_digits)) != std::string_view::npos;) {
    WrittenNumber number{.text = rest.substr(0, at)};
    if (number.text.ends_with('+')) number.text.remove_suffix(1);
    for (; number.text.ends_with('-'); number.text.remove_suffix(1)) ++number.hyphens;
    // Nothing stands before it that a hyphen could separate.
    if (numbers.empty() && number.text.empty() && number.hyphens != 0) ++number.hyphens;
    rest.remove_prefix(at);
    number.whole = take_digits(rest);
    take_fraction(rest, number);
    numbers.push_back(number);
  }
  numbers.push_back({.text = rest});
  return numbers;
}

FrameName::Piece piece_of(const WrittenNumber& number, const NumberStyle& style, bool is_signed) {
  const bool counter = style.fraction_is_a_counter();
  long double value = value_of_digits(number.whole);
  if (!counter) {
    const std::string_view fraction = number.fraction.substr(0, 30);
    value += value_of_digits(fraction) / std::pow(10.0L, static_cast<int>(fraction.size()));
  }
  value *= std::pow(10.0L, number.exponent);
  std::string_view digits = counter ? number.fraction : number.whole;
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  return {.text = std::string(number.text),
          .numbered = !number.whole.empty(),
          .value = style.is_negative(number) || (is_signed && number.hyphens != 0) ? -value : value,
          .length = digits.size(),
          .digits = std::string(digits)};
}

}  // namespace

std::vector<FrameName> read_frame_names(std::span<const std::string> stems, bool last_is_signed) {
  std::vector<FrameName> names(stems.size());
  std::map<std::string, std::vector<NumberStyle>> styles;
  for (std::size_t index = 0; index < stems.size(); ++index) {
    const std::string stem = lower_case(stems[index]);
    const std::vector<WrittenNumber> numbers = numbers_written_in(stem);
    std::string& series = names[index].series;
    for (const WrittenNumber& number : numbers) {
      series.append(number.text).append(number.whole.empty() ? "" : "/");
    }
    std::vector<NumberStyle>& places = styles[series];
    places.resize(std::max(places.size(), numbers.size()));
    for (std::size_t place = 0; place < numbers.size(); ++place) places[place].take(numbers[place]);
  }
  for (std::size_t index = 0; index < stems.size(); ++index) {
    const std::string stem = lower_case(stems[index]);
    const std::vector<WrittenNumber> numbers = numbers_written_in(stem);
    const std::vector<NumberStyle>& places = styles[names[index].series];
    for (std::size_t place = 0; place < numbers.size(); ++place) {
      names[index].pieces.push_back(
          piece_of(numbers[place], places[place], last_is_signed && place + 2 == numbers.size()));
    }
    if (numbers.size() < 2) continue;
    // Fewer digits are those of a date, or of a counter that no camera has padded.
    constexpr std::size_t counter_digits = 3;
    const std::size_t last = numbers.size() - 2;
    names[index].may_be_negative = numbers[last].hyphens != 0 &&
                                   numbers[last].whole.size() >= counter_digits &&
                                   names[index].pieces[last].value > 0;
  }
  return names;
}

std::vector<std::string> words_in(std::string_view name) {
  std::string letters = lower_case(name);
  std::ranges::replace_if(
      letters,
      [](char letter) {
        return static_cast<unsigned char>(letter) < 0x80 && (letter < 'a' || letter > 'z');
      },
      ' ');
  std::vector<std::string> words = split(letters, ' ');
  std::erase_if(words, [](const std::string& word) { return word.size() < 2; });
  return words;
}

bool names_calibration(std::string_view name) {
  constexpr std::array<std::string_view, 11> kinds{"dark",       "flat", "white",    "mask",
                                                   "background", "bg",   "bkg",      "bias",
                                                   "black",      "ref",  "reference"};
  constexpr std::array<std::string_view, 6> endings{"", "s", "field", "frame", "frames", "image"};
  return std::ranges::any_of(words_in(name), [&](std::string_view word) {
    return std::ranges::any_of(kinds, [&](std::string_view kind) {
      return word.starts_with(kind) && std::ranges::count(endings, word.substr(kind.size())) != 0;
    });
  });
}

}  // namespace ringside::files
