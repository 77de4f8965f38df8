#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "app/cli/command.hpp"
#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/recording/folder_lock.hpp"
#include "core/recording/numbered.hpp"
#include "core/recording/reader.hpp"
#include "core/shot/catalogue.hpp"

namespace ringside::cli {
namespace {

namespace fs = std::filesystem;

class TrashCommand final : public Command {
 public:
  void declare(Flags& flags) override { flags.text("recording", folder_); }

  Exit run(Invocation& invocation) override {
    const std::string name = in_quotes(folder_.native());
    std::error_code error;
    fs::path folder = fs::absolute(folder_).lexically_normal();
    if (!folder.has_filename()) folder = folder.parent_path();
    const auto shot = fs::is_directory(folder, error) ? shot::ListedShot::in(folder) : std::nullopt;
    // A folder that holds recordings may be a whole campaign's.
    const bool is_one =
        shot && (recording::is_recording(folder) || recording::ShotList::in(folder) ||
                 recording::Numbered::parse(folder.filename(), "shot"));
    if (!is_one) throw bad_input("{} is not one shot: give a shot's own folder", name);
    if (std::ranges::any_of(shot->parts, [](const auto& part) {
          return part.verdict.being_written || recording::is_claimed(part.folder);
        })) {
      throw bad_input("{} is still being written: wait until it has ended", name);
    }

    // A level down, so that the trash is never taken for a shot of several cameras.
    const fs::path bin = folder.parent_path() / ".trash" /
                         fmt::format("{:%Y%m%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
    const fs::path out = bin / folder.filename();
    fs::create_directories(bin, error);
    if (!error) fs::rename(folder, out, error);
    if (error) {
      throw failure("cannot move {} to the trash ({}): check its folder's permissions", name,
                    errno_text(error.value()));
    }
    invocation.result()["out"] = valid_utf8(out.native());
    invocation.say(fmt::format("moved to {}", out.native()));
    return Exit::success;
  }

 private:
  fs::path folder_;
};

const bool trash_registered = register_command<TrashCommand>("trash");

}  // namespace
}  // namespace ringside::cli
