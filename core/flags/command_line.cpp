#include "core/flags/command_line.hpp"

#include "core/base/errors.hpp"
#include "core/base/text.hpp"

namespace ringside::flags {

std::vector<std::string> values_in(const std::vector<std::string>& words, std::string_view flag) {
  std::vector<std::string> values;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] == flag && at + 1 < words.size()) values.push_back(words[at + 1]);
    if (words[at].starts_with(fmt::format("{}=", flag)))
      values.push_back(words[at].substr(flag.size() + 1));
  }
  return values;
}

std::optional<std::string> value_in(const std::vector<std::string>& words, std::string_view flag) {
  const std::vector<std::string> values = values_in(words, flag);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

CommandLine::CommandLine(std::string_view command) : command_(find_command(command)) {
  if (command_ == nullptr || command_->is_group()) {
    throw bad_input("{} is not a command: `ringside --help` lists them", in_quotes(command));
  }
  words_ = split(command, ' ');
}

CommandLine& CommandLine::argument(std::string_view value) {
  std::size_t places = 0;
  for (const Flag& place : command_->flags) {
    if (!place.is_positional()) continue;
    if (++places <= arguments_ && place.use != Use::repeated && place.use != Use::some) continue;
    ++arguments_;
    words_.emplace_back(value);
    return *this;
  }
  throw bad_input("`ringside {}` takes no further argument: leave out {}", command_->name,
                  in_quotes(value));
}

CommandLine& CommandLine::flag(std::string_view name, std::string_view value) {
  check(name, true);
  words_.emplace_back(name);
  // On its own, such a value would be read as the next flag.
  if (value.starts_with('-')) {
    words_.back().append("=").append(value);
  } else {
    words_.emplace_back(value);
  }
  return *this;
}

CommandLine& CommandLine::toggle(std::string_view name) {
  check(name, false);
  words_.emplace_back(name);
  return *this;
}

void CommandLine::check(std::string_view name, bool has_value) const {
  const Flag* const known = command_->find(name);
  if (known == nullptr || known->is_positional() || known->shape.empty() == has_value) {
    throw bad_input("`ringside {0}` does not take {1} {2} a value: see `ringside {0} --help`",
                    command_->name, in_quotes(name), has_value ? "with" : "without");
  }
}

}  // namespace ringside::flags
