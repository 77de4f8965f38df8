#include <nlohmann/json.hpp>

#include "app/cli/common_flags.hpp"
#include "app/commands/recording_flags.hpp"
#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/recording/numbered.hpp"
#include "core/recording/utc.hpp"
#include "core/shot/firing.hpp"

namespace ringside::cli {
namespace {

class TriggerCommand : public Command {
 public:
  void declare(Flags& flags) override {
    declare_rings(flags, firing_.rings);
    declare_site(flags, site_);
    flags.value("--at", [this](const std::string& text) { take_time(text); });
    flags.text("--source", firing_.source);
    flags.count("--shot", firing_.label.number, 0, recording::largest_shot_number);
    declare_metadata(flags, firing_.label.metadata);
  }

  Exit run(Invocation& invocation) override {
    nlohmann::json& result = invocation.result();
    result["rings"] = nlohmann::json::array();
    firing_.time += from_now_;
    if (site_ && site_->shots) {
      const site::Shots& shots = *site_->shots;
      firing_.together = {shots.folder, shots.time("--pre"), shots.post()};
    }
    firing_.on_warning = [&](const std::string& sentence) { invocation.warn(sentence); };
    firing_.on_filed = [&](std::uint64_t shot, const std::filesystem::path& folder) {
      result.update({{"shot", shot}, {"folder", folder.string()}});
      invocation.say(fmt::format("shot {}: {}", shot, folder.string()));
    };
    firing_.on_fired = [&](const shot::Firing::Fired& fired) {
      result["rings"].push_back({{"ring", fired.ring},
                                 {"sequence", fired.stamp.sequence},
                                 {"utc_ns", std::to_string(fired.stamp.utc.count())},
                                 {"armed", fired.armed}});
      invocation.say(fmt::format("{}: trigger at {}, sequence {}", fired.ring,
                                 recording::format_utc(fired.stamp.utc), fired.stamp.sequence));
    };
    shot::fire_all(firing_);
    return Exit::success;
  }

 private:
  void take_time(const std::string& text) {
    firing_.time = Clock::now();
    const Duration now = std::chrono::system_clock::now().time_since_epoch();
    if (text != "0") firing_.utc = recording::parse_utc(text);
    try {
      from_now_ = firing_.utc ? *firing_.utc - now : parse_duration(text);
    } catch (const Error&) {
      throw bad_input(
          "{} is not a time: write it as 2026-03-14T09:26:53.589Z, in seconds or nanoseconds since "
          "the epoch, or from now, as +2s or -20ms",
          in_quotes(text));
    }
    if (std::chrono::abs(from_now_) > std::chrono::hours(24)) {
      throw bad_input("{} is more than a day from now: check its date and its unit",
                      in_quotes(text));
    }
  }

  shot::Firing firing_{.source = "command"};
  std::optional<site::Site> site_;
  Duration from_now_{};
};

const bool trigger_registered = register_command<TriggerCommand>("trigger");

}  // namespace
}  // namespace ringside::cli
