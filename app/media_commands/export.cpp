#include "core/files/write/export.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/each_camera.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/frame/roi.hpp"
#include "core/measure/regions_file.hpp"
#include "core/profile/profile.hpp"

namespace ringside::cli {
namespace {

class ExportCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("recording", recording_);
    flags.text("out", out_);
    flags.parsed("--range", options_.range, files::parse_range);
    flags.count("--every", options_.every, 1);
    flags.parsed("--roi", options_.region, frame::parse_roi);
    flags.toggle("--force", options_.force);
    flags.toggle("--split", options_.split);
    flags.choice("--images", options_.images, {files::ImageKind::png, files::ImageKind::tif});
    declare_video(flags, options_.video);
  }

  Exit run(Invocation& invocation) override {
    options_.stop = invocation.stop_token(OnHangup::stop);
    options_.on_progress = [&invocation](std::uint64_t done, std::uint64_t total) {
      invocation.progress("exporting", done, total);
    };
    return for_each_camera(invocation, recording_, Exit::incomplete,
                           [&](const auto& folder, const std::string& camera) {
                             return export_one(invocation, folder,
                                               camera.empty() ? out_ : out_for(camera));
                           });
  }

 private:
  /// "shot.ome.tif" becomes "shot-CAMERA.ome.tif".
  [[nodiscard]] std::filesystem::path out_for(const std::string& camera) const {
    const std::filesystem::path whole = out_.has_filename() ? out_ : out_.parent_path();
    std::filesystem::path stem = whole.stem();
    if (lower_case(stem.extension().native()) == ".ome") stem = stem.stem();
    std::string name = whole.filename();
    return whole.parent_path() / name.insert(stem.native().size(), '-' + camera);
  }

  Exit export_one(Invocation& invocation, const std::filesystem::path& folder,
                  const std::filesystem::path& out) {
    options_.video.plane = folder.filename();
    std::vector<std::string> warnings;
    options_.on_warning = [&](const std::string& sentence) { warnings.push_back(sentence); };
    const files::ExportOutcome outcome =
        files::export_recording(recording::Reader(folder), out, options_);

    std::vector<std::string> files;
    files.reserve(outcome.files.size());
    for (const auto& file : outcome.files) files.push_back(valid_utf8(file.native()));
    invocation.result().update({{"files", files},
                                {"frames", outcome.frames},
                                {"bytes", outcome.bytes},
                                {"lost", outcome.lost},
                                {"corrupt", outcome.corrupt},
                                {"complete", outcome.faults.empty()},
                                {"warnings", warnings}});
    for (const std::string& sentence : warnings) invocation.warn(sentence);
    for (const std::string& fault : outcome.faults) invocation.warn(fault);
    invocation.say(fmt::format(
        "exported {} to {} ({})", counted(outcome.frames, "frame"),
        files.size() == 1 ? files[0] : fmt::format("{} ... {}", files.front(), files.back()),
        format_size(outcome.bytes)));
    return outcome.faults.empty() ? Exit::success : Exit::incomplete;
  }

  static void declare_video(Flags& flags, files::VideoOptions& video) {
    using enum picture::ColourMap;
    flags.parsed("--rate", video.rate_hz, profile::parse_rate);
    flags.parsed("--contrast", video.contrast, files::parse_contrast);
    flags.choice("--colormap", video.colour_map,
                 {gray, viridis, inferno, magma, plasma, turbo, hot, jet});
    flags.toggle("--timestamp", video.timestamp);
    flags.parsed("--gamma", video.gamma, files::parse_gamma);
    flags.choice("--flip", video.flip, {files::Flip::x, files::Flip::y, files::Flip::xy});
    flags.parsed("--rotate", video.rotation, files::parse_rotation);
    flags.count("--enlarge", video.enlargement, 1);
    flags.text("--label", video.label);
    flags.parsed("--scale-bar", video.scale_bar, readings::PixelSize::parse);
    flags.toggle("--colorbar", video.colour_bar);
    flags.value("--regions",
                [&video](const std::string& file) { video.regions = measure::load_regions(file); });
  }

  std::filesystem::path recording_;
  std::filesystem::path out_;
  files::ExportOptions options_;
};

const bool export_registered = register_command<ExportCommand>("export");

}  // namespace
}  // namespace ringside::cli
