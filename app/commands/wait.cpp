#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/common_flags.hpp"
#include "core/base/units.hpp"
#include "core/recording/verdict_json.hpp"
#include "core/shot/waiting.hpp"

namespace ringside::cli {
namespace {

class WaitCommand : public Command {
 public:
  void declare(Flags& flags) override {
    declare_rings(flags, rings_);
    declare_site(flags, site_);
    flags.text("--out", out_);
    flags.count("--shot", shot_.number);
    flags.duration("--timeout", shot_.timeout);
  }

  Exit run(Invocation& invocation) override {
    if (shot_.timeout == Duration::zero()) shot_.timeout = forever;
    std::vector<shot::ShotPart> parts;
    if (site_) {
      parts = shot::await_together(out_.value_or(site_->its_shots().folder), rings_, shot_);
    } else {
      parts = out_ ? shot::await_on_disk(*out_, shot_) : shot::await_on_rings(rings_, shot_);
    }
    const bool complete = recording::is_complete(parts);
    std::uint64_t triggers_lost = 0;
    for (const shot::ShotPart& part : parts) {
      const std::uint64_t unmeasured = readings_missing(part);
      auto& entry = invocation.result()["recordings"].emplace_back(recording::part_json(part));
      entry["readings_missing"] = unmeasured;
      invocation.say(fmt::format("{}: {}", part.folder.string(), part.verdict.describe()));
      if (unmeasured != 0) {
        invocation.warn(fmt::format(
            "{} lacks readings for {}: `ringside measure` makes a regions file's from the frames",
            part.folder.string(), counted(unmeasured, "frame")));
      }
      triggers_lost += part.triggers_lost;
    }
    if (parts.size() > 1) invocation.say(recording::describe_shot(parts));
    invocation.result().update(
        {{"complete", complete}, {"verdict", recording::describe_shot(parts)}});
    invocation.result()["triggers_lost"] = triggers_lost;
    if (triggers_lost != 0) {
      invocation.alarm(fmt::format("{} started no shot: `ringside status` tells why",
                                   counted(triggers_lost, "trigger")));
    }
    return complete && triggers_lost == 0 ? Exit::success : Exit::incomplete;
  }

 private:
  /// A sync that was stopped, or never ran, left the archiver nothing to count, but the site
  /// expects it.
  [[nodiscard]] std::uint64_t readings_missing(const shot::ShotPart& part) const {
    const auto is_measured = [&part](const site::Camera& camera) {
      return camera.name == part.ring && camera.sync && camera.sync->find("--regions") != nullptr;
    };
    const bool has_none = part.verdict.end && part.readings.bytes == 0;
    return has_none && site_ && std::ranges::any_of(site_->cameras, is_measured)
               ? part.verdict.frames
               : part.readings.missing;
  }

  std::vector<std::string> rings_;
  std::optional<std::filesystem::path> out_;
  std::optional<site::Site> site_;
  shot::ShotToAwait shot_;
};

const bool wait_registered = register_command<WaitCommand>("wait");

}  // namespace
}  // namespace ringside::cli
