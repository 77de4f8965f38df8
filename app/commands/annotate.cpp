#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/each_camera.hpp"
#include "app/commands/recording_flags.hpp"
#include "core/base/errors.hpp"
#include "core/recording/reader.hpp"
#include "core/recording/shot_folder.hpp"
#include "core/recording/utc.hpp"

namespace ringside::cli {
namespace {

class AnnotateCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("recording", folder_);
    declare_annotation(flags, annotation_);
  }

  Exit run(Invocation& invocation) override {
    // A shot that no camera recorded needs a note most of all.
    const bool is_bare =
        recording::ShotList::in(folder_) &&
        std::ranges::none_of(recording::cameras_of_shot(folder_), recording::is_recording);
    if (is_bare) store(folder_);
    return for_each_camera(invocation, folder_, Exit::success,
                           [&](const auto& path, const auto& /*camera*/) {
                             return annotate(invocation, recording::Reader(path).folder());
                           });
  }

 private:
  void store(const std::filesystem::path& folder) const {
    if (!annotation_.metadata.empty() || !annotation_.notes.empty() || annotation_.t0_offset) {
      recording::annotate(folder, annotation_);
    }
  }

  Exit annotate(Invocation& invocation, const std::filesystem::path& folder) const {
    store(folder);
    const recording::Reader reader(folder);
    const recording::ShotInfo& shot = reader.manifest().shot;
    nlohmann::json& json = invocation.result();
    json["t0_offset_ns"] = shot.t0_offset.count();
    json["metadata"] = shot.metadata;
    json["notes"] = nlohmann::json::array();
    invocation.say("shot time: " + reader.time_base().describe());
    for (const auto& [key, value] : shot.metadata) invocation.say(fmt::format("{}={}", key, value));
    for (const recording::Note& note : shot.notes) {
      json["notes"].push_back({{"text", note.text}, {"utc_ns", std::to_string(note.utc.count())}});
      invocation.say(fmt::format("{} {}", recording::format_utc(note.utc), note.text));
    }
    return Exit::success;
  }

  std::filesystem::path folder_;
  recording::Annotation annotation_;
};

const bool annotate_registered = register_command<AnnotateCommand>("annotate");

}  // namespace
}  // namespace ringside::cli
