#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/units.hpp"
#include "core/flags/command_line.hpp"
#include "ringside/types.hpp"

namespace ringside::cli {

/// Says where the value of each of a command's flags goes. Their names, shapes and help are in
/// core/flags. It keeps CLI11, which is slow to compile, in one file.
class Flags {
 public:
  /// Is called with the text of each value that counts; throws an `Error` if it is wrong.
  using Parser = std::function<void(const std::string& text)>;

  explicit Flags(const flags::Command& command) : command_(&command) {}

  /// Hands each value to its flag, and returns nothing; or returns the help, if the words ask.
  [[nodiscard]] std::optional<std::string> parse(std::vector<std::string> words);
  [[nodiscard]] const flags::Command& command() const noexcept { return *command_; }
  /// The values that `parse` handed on.
  [[nodiscard]] const std::vector<flags::Given>& given() const noexcept { return given_; }

  void value(std::string_view name, Parser parser);
  void toggle(std::string_view name, bool& target);

  // Each target may also be a std::optional.
  template <class T>
  void text(std::string_view name, T& target) {
    value(name, [&target](const std::string& text) { target = text; });
  }
  /// The result of `from_text`, which throws an `Error` if the text is wrong.
  template <class T, class Parse>
  void parsed(std::string_view name, T& target, Parse from_text) {
    value(name, [&target, from_text](const std::string& text) { target = from_text(text); });
  }
  template <class T>
  void count(std::string_view name, T& target, std::uint64_t least = 0,
             std::uint64_t most = UINT64_MAX) {
    parsed(name, target,
           [=](const std::string& text) { return parse_count_within(text, least, most); });
  }
  /// Refuses negative durations.
  template <class T>
  void duration(std::string_view name, T& target) {
    parsed(name, target, parse_time_span);
  }
  /// A duration where 0 stands for `forever`.
  template <class T>
  void timeout(std::string_view name, T& target) {
    parsed(name, target, [](const std::string& text) {
      const Duration span = parse_time_span(text);
      return span == Duration::zero() ? forever : span;
    });
  }
  /// One of `choices`, which are in the order of the flag's shape.
  template <class Choice, class T>
  void choice(std::string_view name, T& target, std::initializer_list<Choice> choices) {
    std::vector<std::string> names;
    for (const Choice each : choices) names.emplace_back(to_string(each));
    pick(name, names,
         [&target, all = std::vector<Choice>(choices)](std::size_t index) { target = all[index]; });
  }

 private:
  void pick(std::string_view name, const std::vector<std::string>& names,
            std::function<void(std::size_t)> take);

  const flags::Command* command_;
  std::map<std::string_view, Parser> parsers_;
  std::vector<flags::Given> given_;
};

}  // namespace ringside::cli
