#include "app/cli/flags.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"

namespace ringside::cli {
namespace {

bool takes_many(const flags::Flag& flag) {
  return flag.use != flags::Use::optional && flag.use != flags::Use::required;
}

bool is_required(const flags::Flag& flag) {
  return flag.use == flags::Use::required || flag.use == flags::Use::some;
}

void add_option(CLI::App& app, const flags::Flag& flag, const Flags::Parser& parser,
                std::vector<flags::Given>& given) {
  const std::string name(flag.name);
  if (flag.shape.empty()) {
    app.add_flag_callback(name, [&parser] { parser({}); });
    return;
  }
  CLI::callback_t take_each = [name, &flag, &parser, &given](const CLI::results_t& texts) {
    try {
      for (const std::string& text : texts) {
        parser(text);
        given.push_back({name, text});
      }
    } catch (const Error& error) {
      if (flag.is_positional()) throw;
      throw Error(name + " " + error.what(), error.kind());
    }
    return true;
  };
  CLI::Option* const option = app.add_option(name, std::move(take_each));
  if (takes_many(flag) && flag.is_positional()) option->expected(0, -1)->allow_extra_args();
  option
      ->multi_option_policy(takes_many(flag) ? CLI::MultiOptionPolicy::TakeAll
                                             : CLI::MultiOptionPolicy::TakeLast)
      ->required(is_required(flag));
}

std::string help_line(std::string_view name, std::string_view shape, std::string_view help) {
  constexpr std::size_t column = 30;
  std::string start = fmt::format("  {}{}{}", name, shape.empty() ? "" : " ", shape);
  if (start.size() + 2 > column) start += '\n' + std::string(column, ' ');
  return fmt::format("{:<{}}{}\n", start, column, help);
}

/// The man page and the completion read this layout, and CLI11's own differs between its versions.
std::string help_of(const flags::Command& command) {
  std::string usage = fmt::format("Usage: ringside {} [FLAGS]", command.name);
  std::string positionals;
  std::string named = help_line("-h,--help", "", "Show this help") +
                      help_line("--json", "", "Print the result as one JSON object");
  for (const flags::Flag& flag : command.flags) {
    if (flag.use == flags::Use::internal) continue;
    (flag.is_positional() ? positionals : named) += help_line(flag.name, flag.shape, flag.help);
    if (!flag.is_positional()) continue;
    const std::string word = fmt::format("{}{}", flag.name, takes_many(flag) ? "..." : "");
    usage += is_required(flag) ? ' ' + word : " [" + word + ']';
  }
  if (!positionals.empty()) positionals = "Positionals:\n" + positionals + '\n';
  return fmt::format("{}.\n{}\n\n{}Flags:\n{}\nExamples:\n  ringside {}\n", command.summary, usage,
                     positionals, named, fmt::join(command.examples, "\n  ringside "));
}

}  // namespace

std::optional<std::string> Flags::parse(std::vector<std::string> words) {
  CLI::App app("", fmt::format("ringside {}", command_->name));
  app.add_flag("--json");
  app.allow_extras();
  for (const flags::Flag& flag : command_->flags) {
    if (!parsers_.contains(flag.name))
      throw std::logic_error(fmt::format("{} is unused", flag.name));
    add_option(app, flag, parsers_.at(flag.name), given_);
  }

  std::ranges::reverse(words);  // CLI11 takes them from the back.
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return help_of(*command_);
  } catch (const CLI::ParseError& error) {
    throw bad_input("{}: see `{} --help`", error.what(), app.get_name());
  }
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    throw bad_input("`{0}` does not take {1}: see `{0} --help`", app.get_name(), in_quotes(extra));
  }
  return {};
}

void Flags::value(std::string_view name, Parser parser) {
  const flags::Flag* const flag = command_->find(name);
  if (flag == nullptr) throw std::logic_error(fmt::format("{} is not in the table", name));
  parsers_[flag->name] = std::move(parser);
}

void Flags::toggle(std::string_view name, bool& target) {
  value(name, [&target](const std::string& /*none*/) { target = true; });
}

void Flags::pick(std::string_view name, const std::vector<std::string>& names,
                 std::function<void(std::size_t)> take) {
  value(name, [names, take = std::move(take)](const std::string& text) {
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) {
      throw bad_input("{} is not a choice: give one of {}", in_quotes(text),
                      fmt::join(names, ", "));
    }
    take(static_cast<std::size_t>(found - names.begin()));
  });
  if (split(command_->find(name)->shape, '|') != names) {
    throw std::logic_error(fmt::format("{} has other choices in the table", name));
  }
}

}  // namespace ringside::cli
