#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/flags/table.hpp"

namespace ringside::flags {

/// A flag as someone gave it.
struct Given {
  std::string name;
  std::string value;
};

/// That flag's value among a command's words. The last one counts, as it does for the command.
[[nodiscard]] std::optional<std::string> value_in(const std::vector<std::string>& words,
                                                  std::string_view flag);
/// Each, of a flag that is repeated.
[[nodiscard]] std::vector<std::string> values_in(const std::vector<std::string>& words,
                                                 std::string_view flag);

/// The arguments of one run of `ringside`. Whatever the table does not allow throws an `Error`.
class CommandLine {
 public:
  explicit CommandLine(std::string_view command);

  /// The next positional argument.
  CommandLine& argument(std::string_view value);
  CommandLine& flag(std::string_view name, std::string_view value);
  CommandLine& toggle(std::string_view name);

  [[nodiscard]] const Command& command() const noexcept { return *command_; }
  [[nodiscard]] const std::vector<std::string>& words() const noexcept { return words_; }

 private:
  void check(std::string_view name, bool has_value) const;

  const Command* command_;
  std::vector<std::string> words_;
  std::size_t arguments_ = 0;
};

}  // namespace ringside::flags
