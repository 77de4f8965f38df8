#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/json_object.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/details.hpp"
#include "core/files/read/file_clip.hpp"
#include "core/files/read/folder_listing.hpp"
#include "core/files/read/image_header.hpp"
#include "core/files/read/joined_clip.hpp"
#include "core/files/read/sidecar.hpp"

namespace ringside::files {
namespace {

ClipPointer open_frame_file(InputFile file, const ClipOptions& options) {
  const Fields start = file.fields(0, start_bytes);
  for (Opener* const open :
       {refuse_if_foreign, open_if_tiff, open_if_image, open_if_fits, open_if_flir}) {
    if (ClipPointer clip = open(file, start, options)) return clip;
  }
  throw bad_input("{} is named like a frame but is not an image: restore it or move it away",
                  file.name());
}

using Glance = std::pair<ImageType, ImageHeader>;

/// The type and header of an image that looks whole; a width of 0 if only decoding it can tell.
Glance glance_at(const InputFile& file) {
  const Fields start = file.fields(0, start_bytes);
  const std::optional<ImageType> type = image_type_of(start);
  if (!type) return {};
  std::optional<ImageHeader> header = image_header_of(start);
  if (!header) header = image_header_of(file.fields(0, 1U << 20U));
  constexpr std::uint64_t tail = 12;
  if (!header || header->width == 0 || file.size() < std::max(header->least_bytes, tail) ||
      !closes_image(*type, file.fields(file.size() - tail, tail).bytes())) {
    return {};
  }
  header->least_bytes = 0;
  return {*type, *header};
}

/// Images in order. A TIFF among them gives all its pages, so a split stack replays as one.
class FolderClip final : public JoinedClip {
 public:
  FolderClip(const std::vector<std::filesystem::path>& files, const ClipOptions& options) {
    ClipOptions quiet = with_few_warnings(options);
    quiet.in_folder = true;
    Glance known{};
    ClipInfo part;
    for (const std::filesystem::path& path : files) {
      InputFile file(path);
      const Glance glance = glance_at(file);
      if (glance.second.width == 0 || glance != known) {
        part = open_frame_file(std::move(file), quiet)->info();
        known = glance;
      }
      add_part(path, part);
    }
    info_.kind = "image folder";
    settle_rate_by_reading(std::chrono::milliseconds(1));
    add_detail(info_, "files", static_cast<double>(files.size()));
    add_detail(info_, "first_file", files.front().filename().native());
    add_detail(info_, "last_file", files.back().filename().native());
  }

 private:
  ClipPointer open_part(const std::string& name) override {
    return open_frame_file(InputFile(name), {.in_folder = true});
  }
};

/// The clip, if the first file names all the others as its parts, as those of an OME-TIFF set do.
ClipPointer open_as_one_set(const std::vector<std::filesystem::path>& files,
                            const ClipOptions& options) {
  InputFile first(files.front());
  const Fields start = first.fields(0, start_bytes);
  if (files.size() == 1 || !is_tiff(start)) return nullptr;
  std::vector<std::string> warnings;
  ClipPointer clip = open_frame_file(
      std::move(first), {.on_warning = [&](const std::string& text) { warnings.push_back(text); }});
  const auto details = parse_object(clip->info().details).value_or(nlohmann::json::object());
  if (ringside::count_in(details, "files") != files.size()) return nullptr;
  for (const std::string& sentence : warnings) warn(options, sentence);
  return clip;
}

}  // namespace

ClipPointer open_folder(const std::filesystem::path& folder, const ClipOptions& options) {
  std::optional<Sidecar> sidecar = sidecar_of(folder, options);
  // Names cannot show that "shot-0003" is frame -3 if no frame follows the trigger.
  std::optional<bool> all_before_trigger;
  if (sidecar) {
    all_before_trigger =
        sidecar->timing.first_number + static_cast<double>(sidecar->timing.info.frames) <= 0;
  }
  const auto files = frame_files_in(folder, all_before_trigger, options);
  if (ClipPointer set = open_as_one_set(files, options)) return set;
  return with_sidecar(std::make_unique<FolderClip>(files, options), std::move(sidecar), options);
}

}  // namespace ringside::files
