#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ringside/types.hpp"

namespace CLI {
class App;
}

namespace ringside::cli {

/// Declares a command's flags. It keeps CLI11, which is slow to compile, in one file. A name
/// without dashes is a positional argument, and is required.
class Flags {
 public:
  /// Takes the text of a value; throws an `Error` if it is wrong.
  using Take = std::function<void(const std::string& text)>;

  Flags(std::string_view command, std::string_view summary);
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;
  ~Flags();

  /// Hands each value to its flag. False if the words asked for the help, which it has printed.
  [[nodiscard]] bool parse(std::vector<std::string> words);

  /// `shape` stands for the value in the help: "WxH", "NAME".
  void value(const std::string& name, const std::string& shape, const std::string& help, Take take);
  /// A flag that may be given many times, or a positional argument of zero or more words.
  void values(const std::string& name, const std::string& shape, const std::string& help,
              Take take);
  void toggle(const std::string& name, const std::string& help, bool& target);
  /// Makes a flag that is already declared required, or a positional argument optional.
  void required(const std::string& name, bool needed = true);
  /// Every command shows at least one, without the leading "ringside ".
  void example(const std::string& command_line);

  // Each target may also be a std::optional.
  template <class T>
  void text(const std::string& name, const std::string& shape, const std::string& help, T& target) {
    value(name, shape, help, [&target](const std::string& text) { target = text; });
  }
  template <class T>
  void count(const std::string& name, const std::string& help, T& target, std::uint64_t least = 0,
             std::uint64_t most = UINT64_MAX) {
    value(name, "N", help, [&target, least, most](const std::string& text) {
      target = count_within(text, least, most);
    });
  }
  /// Refuses negative durations.
  template <class T>
  void duration(const std::string& name, const std::string& help, T& target) {
    value(name, "T", help, [&target](const std::string& text) { target = span_of_time(text); });
  }
  template <class T>
  void size(const std::string& name, const std::string& help, T& target) {
    value(name, "SIZE", help, [&target](const std::string& text) { target = bytes(text); });
  }
  /// One of `choices`, by the name that `to_string` gives it.
  template <class Choice, class T>
  void choice(const std::string& name, const std::string& help, T& target,
              std::initializer_list<Choice> choices) {
    std::vector<std::string> names;
    for (const Choice choice : choices) names.emplace_back(to_string(choice));
    pick(name, help, names,
         [&target, all = std::vector<Choice>(choices)](std::size_t index) { target = all[index]; });
  }

  [[nodiscard]] static std::vector<std::string> comma_list(const std::string& text);
  /// A duration that is not negative.
  [[nodiscard]] static Duration span_of_time(const std::string& text);

 private:
  static std::uint64_t count_within(const std::string& text, std::uint64_t least,
                                    std::uint64_t most);
  static std::uint64_t bytes(const std::string& text);
  void pick(const std::string& name, const std::string& help, const std::vector<std::string>& names,
            std::function<void(std::size_t)> take);

  std::unique_ptr<CLI::App> app_;
  std::string examples_;
};

}  // namespace ringside::cli
