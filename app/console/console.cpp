#include "app/cli/command.hpp"
#include "core/base/errors.hpp"
#include "core/recording/reader.hpp"
#include "core/ring/name.hpp"
#include "ui/cameras/models/most_tiles.hpp"
#include "ui/window/views/application.hpp"

namespace ringside::cli {
namespace {

class Console : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("RECORDING", options_.recording);
    flags.parsed("--ring", options_.rings, ring::parse_names);
    // A wrong regions file must not keep the window shut: it says so beside its regions.
    flags.parsed("--site", options_.site, site::Site::skim);
    flags.toggle("--demo", options_.demo);
    flags.toggle("--view-only", options_.view_only);
  }

  Exit run(Invocation& invocation) override {
    if (options_.demo && options_.view_only) {
      throw bad_input("--demo starts a source, which --view-only forbids: leave one of them out");
    }
    if (options_.demo && options_.site)
      throw bad_input("--demo has cameras of its own: leave out --site");
    ui::check_tile_count(
        std::max(options_.rings.size(), options_.site ? options_.site->cameras.size() : 0));
    if (!options_.recording.empty()) {
      if (!std::filesystem::exists(options_.recording))
        static_cast<void>(recording::Reader(options_.recording));
      options_.recording =
          std::filesystem::weakly_canonical(std::filesystem::absolute(options_.recording));
    }
    const std::string running = ui::run_console(options_, invocation.stop_token(OnHangup::stop));
    if (!running.empty()) {
      invocation.note("still running: " + running + "; `ringside stop --ring NAME` ends a run");
    }
    return Exit::success;
  }

 private:
  ui::ConsoleOptions options_;
};

const bool console_registered = register_command<Console>("console");

}  // namespace
}  // namespace ringside::cli
