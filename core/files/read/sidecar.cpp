#include "core/files/read/sidecar.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "core/base/json_object.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/files/read/cine_header.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/details.hpp"
#include "core/files/read/photron_header.hpp"
#include "core/files/read/timing.hpp"

namespace ringside::files {
namespace {

/// A camera that writes two kinds says more in the first.
constexpr std::array sidecar_extensions{".cihx", ".cih", ".chd"};

class RetimedClip final : public FileClip {
 public:
  RetimedClip(ClipPointer clip, Sidecar sidecar, const ClipOptions& options)
      : clip_(std::move(clip)), time_of_(std::move(sidecar.timing.time_of)) {
    const ClipInfo& stated = sidecar.timing.info;
    info_ = clip_->info();
    info_.rate_hz = stated.rate_hz;
    info_.follow_times = stated.follow_times;
    info_.trigger = stated.trigger;
    const auto details = parse_object(stated.details).value_or(nlohmann::json::object());
    for (const auto& item : details.items()) put_detail(info_, item.key().c_str(), item.value());
    add_detail(info_, "header", sidecar.path.filename().native());
    if (stated.frames == info_.frames) return;

    warn(options, fmt::format("{} describes {}, not {}: only its rate is used, and not its trigger",
                              in_quotes(sidecar.path.native()), counted(stated.frames, "frame"),
                              format_count(info_.frames)));
    info_.follow_times = false;
    info_.trigger.reset();
    time_of_ = [rate = stated.rate_hz](std::uint64_t index) {
      return timestamp_from(static_cast<double>(index) / rate);
    };
  }

  ClipFrame read(std::uint64_t index, std::span<std::byte> pixels) override {
    ClipFrame frame = clip_->read(index, pixels);
    frame.time = time_of_(index);
    return frame;
  }

 private:
  ClipPointer clip_;
  TimeOfFrame time_of_;
};

std::vector<std::filesystem::path> sidecars_in(const std::filesystem::path& folder,
                                               std::string_view extension) {
  std::vector<std::filesystem::path> found;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = lower_case(entry->path().filename().native());
    if (name.ends_with(extension) && !name.starts_with('.')) found.push_back(entry->path());
  }
  return found;
}

std::optional<std::filesystem::path> find_sidecar(const std::filesystem::path& path,
                                                  const ClipOptions& options) {
  std::error_code error;
  const bool folder = is_directory(path, error);
  for (const char* extension : sidecar_extensions) {
    const auto inside =
        folder ? sidecars_in(path, extension) : std::vector<std::filesystem::path>();
    if (inside.size() == 1) return inside[0];
    if (inside.size() > 1) {
      warn(options, fmt::format("{} holds several {} headers, so none gives the rate: keep one",
                                in_quotes(path.native()), extension));
      return std::nullopt;
    }
  }
  const std::filesystem::path named = folder ? canonical(path, error).concat(".folder") : path;
  for (const char* extension : sidecar_extensions) {
    if (auto beside = sibling_with(named, extension)) return beside;
  }
  return std::nullopt;
}

Timing read_sidecar(const std::filesystem::path& path) {
  const auto file = std::make_shared<const InputFile>(path);
  if (!is_cine(file->fields(0, start_bytes))) return photron_timing(read_photron_header(*file));
  const CineHeaders headers(*file);
  return cine_timing(file, headers, headers.header.get<std::uint32_t>(cine_header::image_count));
}

}  // namespace

std::optional<std::filesystem::path> sibling_with(const std::filesystem::path& path,
                                                  std::string_view extension) {
  std::error_code error;
  std::filesystem::path exact = std::filesystem::path(path).replace_extension(extension);
  if (std::filesystem::exists(exact, error)) return exact;
  const std::string wanted = lower_case(exact.filename().native());
  for (std::filesystem::directory_iterator entry(path.parent_path() / ".", error), end;
       !error && entry != end; entry.increment(error)) {
    if (lower_case(entry->path().filename().native()) == wanted) {
      return path.parent_path() / entry->path().filename();
    }
  }
  return std::nullopt;
}

std::optional<Sidecar> sidecar_of(const std::filesystem::path& path, const ClipOptions& options) {
  const auto found = find_sidecar(path, options);
  if (!found) return std::nullopt;
  try {
    return Sidecar{*found, read_sidecar(*found)};
  } catch (const Error& error) {
    warn(options, fmt::format("the camera's own rate is not known, as {}", error.what()));
    return std::nullopt;
  }
}

ClipPointer with_sidecar(ClipPointer clip, std::optional<Sidecar> sidecar,
                         const ClipOptions& options) {
  if (!clip || !sidecar || sidecar->timing.info.rate_hz == 0) return clip;
  return std::make_unique<RetimedClip>(std::move(clip), std::move(*sidecar), options);
}

}  // namespace ringside::files
