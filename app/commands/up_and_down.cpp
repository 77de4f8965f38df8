#include "core/site/up_and_down.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/command.hpp"
#include "core/base/errors.hpp"
#include "core/base/json_output.hpp"
#include "core/os/child.hpp"

namespace ringside::cli {
namespace {

template <bool upward>
class SwitchCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("site", file_);
    flags.timeout("--timeout", how_.timeout);
  }

  Exit run(Invocation& invocation) override {
    how_.program = os::sibling_program("ringside");
    const std::vector<site::Change> changes =
        upward ? site::bring_up(site::Site::load(file_), how_)
               : site::bring_down(file_, how_,
                                  [&](const std::string& text) { invocation.warn(text); });
    invocation.result()["processes"] = nlohmann::json::array();
    std::optional<std::string> first_failure;
    for (const auto& [process, state, pid, reason] : changes) {
      invocation.result()["processes"].push_back({{"ring", process.ring},
                                                  {"job", to_string(process.job)},
                                                  {"state", to_string(state)},
                                                  {"pid", or_null(pid)}});
      invocation.say(fmt::format("{:<8} {}", to_string(state), process.describe()));
      if (reason.empty()) continue;
      const std::string sentence = fmt::format("{} failed: {}", process.describe(), reason);
      if (first_failure) invocation.warn(sentence);
      if (!first_failure) first_failure = sentence;
    }
    if (first_failure) throw Error(*first_failure);
    return Exit::success;
  }

 private:
  std::filesystem::path file_;
  site::Switching how_{.timeout = std::chrono::seconds(upward ? 30 : 300)};
};

const bool up_registered = register_command<SwitchCommand<true>>("up");
const bool down_registered = register_command<SwitchCommand<false>>("down");

}  // namespace
}  // namespace ringside::cli
