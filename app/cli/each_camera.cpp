#include "app/cli/each_camera.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/shot/catalogue.hpp"

namespace ringside::cli {

Exit for_each_camera(Invocation& invocation, const std::filesystem::path& folder, Exit if_absent,
                     const std::function<Exit(const std::filesystem::path& recording,
                                              const std::string& camera)>& work,
                     const std::filesystem::path& copy) {
  std::error_code ignored;
  const bool is_shot =
      std::filesystem::is_directory(folder, ignored) && !recording::cameras_of_shot(folder).empty();
  const std::optional<shot::ListedShot> shot =
      is_shot ? shot::ListedShot::in(folder) : std::nullopt;
  if (!shot) return work(folder, "");

  nlohmann::json all = shot->json();
  Exit exit = Exit::success;
  for (std::size_t at = 0; at < shot->parts.size(); ++at) {
    const recording::ShotPart& part = shot->parts[at];
    const std::string camera = part.folder.filename();
    invocation.say(fmt::format("[{}]", camera));
    if (part.verdict.stated == recording::Outcome::no_recording) {
      invocation.warn(fmt::format("{}: {}", camera, part.verdict.describe()));
      exit = std::max(exit, if_absent);
      continue;
    }
    const Exit own = work(part.folder, camera);
    exit = std::max(exit, own);
    all["recordings"][at].update(std::exchange(invocation.result(), nlohmann::json::object()));
    if (own == Exit::incomplete && all["complete"] == true) {
      // Reading the pixels has shown what the index did not.
      all.update({{"complete", false},
                  {"outcome", to_string(recording::Outcome::damaged)},
                  {"verdict", fmt::format("incomplete on {}", camera)}});
    }
  }
  if (const auto made = copy.empty() ? std::nullopt : shot::ListedShot::in(copy))
    all = made->json();
  if (all["complete"] == false && if_absent == Exit::incomplete)
    exit = std::max(exit, Exit::incomplete);
  invocation.say("the shot: " + all["verdict"].get<std::string>());
  invocation.result() = std::move(all);
  return exit;
}

}  // namespace ringside::cli
