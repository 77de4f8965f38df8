#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/command.hpp"
#include "core/base/table.hpp"
#include "core/base/units.hpp"
#include "core/shot/catalogue.hpp"

namespace ringside::cli {
namespace {

class ShotsCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("folder", folder_);
    flags.value("--where", [this](const std::string& text) { filter_.add(text); });
    flags.value("--older-than",
                [this](const std::string& text) { filter_.older_than(parse_time_span(text)); });
    flags.toggle("--paths", paths_);
  }

  Exit run(Invocation& invocation) override {
    const std::vector<shot::ListedShot> shots = shot::list_shots(folder_, filter_);
    nlohmann::json& listed = invocation.result()["shots"] = nlohmann::json::array();
    std::vector<TableRow> rows;
    for (const shot::ListedShot& shot : shots) {
      if (invocation.json()) {
        listed.push_back(shot.json());
      } else if (paths_) {
        invocation.say(shot.folder.string());
      } else {
        std::vector<std::string> facts{recording::describe_shot(shot.parts)};
        for (const auto& [key, value] : shot.metadata)
          facts.push_back(fmt::format("{}={}", key, value));
        rows.push_back({shot.folder.filename(), shot.local_time(), format_size(shot.bytes),
                        fmt::format("{}", fmt::join(facts, "  "))});
      }
    }
    for (const std::string& line : align_table(rows, 4)) invocation.say(line);
    if (shots.empty() && !paths_) invocation.say("no shots");
    return Exit::success;
  }

 private:
  std::filesystem::path folder_;
  shot::ShotFilter filter_;
  bool paths_ = false;
};

const bool shots_registered = register_command<ShotsCommand>("shots");

}  // namespace
}  // namespace ringside::cli
