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

void add_option(CLI::App& app, const flags::Flag& flag, const Flags::Parser& parser,
                std::vector<flags::Given>& given) {
  using enum flags::Use;
  const std::string name(flag.name);
  if (flag.shape.empty()) {
    app.add_flag_callback(name, [&parser] { parser({}); }, std::string(flag.help));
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
  CLI::Option* const option = app.add_option(name, std::move(take_each), std::string(flag.help));
  const bool many = flag.use != optional && flag.use != required;
  if (many && flag.is_positional()) option->expected(0, -1)->allow_extra_args();
  if (flag.use == internal) option->group("");
  option->option_text(std::string(flag.shape))
      ->multi_option_policy(many ? CLI::MultiOptionPolicy::TakeAll
                                 : CLI::MultiOptionPolicy::TakeLast)
      ->required(flag.use == required || flag.use == some);
}

}  // namespace

std::optional<std::string> Flags::parse(std::vector<std::string> words) {
  CLI::App app(fmt::format("{}.", command_->summary), fmt::format("ringside {}", command_->name));
  app.option_defaults()->group("Flags");
  app.set_help_flag("-h,--help", "Show this help");
  app.add_flag("--json")->description("Print the result as one JSON object");
  app.allow_extras();
  app.get_formatter()->label("OPTIONS", "FLAGS");
  for (const flags::Flag& flag : command_->flags) {
    if (!parsers_.contains(flag.name))
      throw std::logic_error(fmt::format("{} is unused", flag.name));
    add_option(app, flag, parsers_.at(flag.name), given_);
  }

  std::ranges::reverse(words);  // CLI11 takes them from the back.
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return fmt::format("{}Examples:\n  ringside {}\n", app.help(),
                       fmt::join(command_->examples, "\n  ringside "));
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
