#include "core/trim/trim.hpp"

#include <fmt/core.h>

#include "app/cli/each_camera.hpp"
#include "core/frame/roi.hpp"
#include "core/recording/verdict_json.hpp"

namespace ringside::cli {
namespace {

class TrimCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("recording", original_);
    flags.text("out", out_);
    flags.parsed("--range", options_.span, trim::Span::parse);
    flags.parsed("--crop", options_.crop, frame::parse_roi);
    using enum recording::Compression;
    flags.choice("--compress", options_.compress, {none, lz4, camera});
  }

  Exit run(Invocation& invocation) override {
    options_.stop = invocation.stop_token(OnHangup::stop);
    options_.on_progress = [&](std::uint64_t done, std::uint64_t total) {
      invocation.progress("trimming", done, total);
    };
    trim::Trim trim(original_, out_, options_);
    const Exit exit = for_each_camera(
        invocation, original_, Exit::incomplete,
        [&](const auto& folder, const std::string& camera) {
          const recording::ShotPart made = trim.add(recording::Reader(folder), camera);
          invocation.result().update(recording::part_json(made));
          invocation.say(fmt::format("{}: {}", made.folder.string(), made.verdict.describe()));
          return made.verdict.complete() ? Exit::success : Exit::incomplete;
        },
        out_);
    trim.keep();
    return exit;
  }

 private:
  std::filesystem::path original_;
  std::filesystem::path out_;
  trim::TrimOptions options_;
};

const bool trim_registered = register_command<TrimCommand>("trim");

}  // namespace
}  // namespace ringside::cli
