#include "core/files/read/folder_listing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/file_clip.hpp"
#include "core/files/read/frame_names.hpp"
#include "core/files/read/header_text.hpp"
#include "core/files/read/image_header.hpp"

namespace ringside::files {
namespace {

struct ListedFile {
  std::string name;
  std::string stem;
  std::string extension;      ///< In lower case.
  std::optional<int> type{};  ///< Tells the kinds of image apart; nothing for other files.
  FrameName read{};

  [[nodiscard]] bool numbered() const { return read.pieces.size() > 1; }
};

std::optional<int> type_of_file(const std::filesystem::path& path) {
  constexpr int tiff = -1;
  constexpr int fits = -2;
  constexpr int flir = -3;
  try {
    const Fields start = InputFile(path).fields(0, start_bytes);
    if (is_tiff(start)) return tiff;
    if (is_fits(start)) return fits;
    if (is_flir(start)) return flir;
    const std::optional<ImageType> type = image_type_of(start);
    return type ? std::optional(static_cast<int>(*type)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // If its name is a frame's, opening it as one gives the cause.
  }
}

std::vector<ListedFile> list_files(const std::filesystem::path& folder) {
  std::vector<ListedFile> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    std::error_code broken_link;
    if (path.filename().native().starts_with('.') || entry->is_directory(broken_link)) continue;
    ListedFile file{.name = path.filename(),
                    .stem = path.stem(),
                    .extension = lower_case(path.extension().native()),
                    .type = type_of_file(path)};
    if (file.extension.size() > 1 && count_in(file.extension.substr(1))) {  // As in "image.0001".
      file.stem = file.name;
      file.extension.clear();
    }
    files.push_back(std::move(file));
  }
  if (error) {
    throw bad_input("cannot list {} ({}): check its permissions", in_quotes(folder.native()),
                    errno_text(error.value()));
  }
  return files;
}

/// What the frames have in common: they are the most numerous kind of image, and numbered if
/// several of those are.
class FrameFamily {
 public:
  explicit FrameFamily(const std::vector<ListedFile>& files) {
    std::map<int, std::pair<std::size_t, std::size_t>> counts;  // Numbered files, and all.
    for (const ListedFile& file : files) {
      if (!file.type) continue;
      counts[*file.type].first += file.numbered() ? 1 : 0;
      ++counts[*file.type].second;
    }
    std::pair<std::size_t, std::size_t> most;
    for (auto [type, count] : counts) {
      if (count.first < 2) count.first = 0;
      if (count > most) std::tie(type_, most) = std::pair(type, count);
    }
    numbered_ = most.first != 0;
    set_calibration_aside(files);
    for (const ListedFile& file : files) {
      if (!is_typical(file)) continue;
      stems_.insert(file.stem);
      patterns_.insert(file.read.series);
      extensions_.insert(file.extension);
    }
  }

  [[nodiscard]] bool includes(const ListedFile& file) const {
    if (is_typical(file)) return true;
    // A name in the series that no frame has: an image of another kind, or a ruined frame, which
    // must be refused rather than passed over.
    return patterns_.contains(file.read.series) && !stems_.contains(file.stem) &&
           (file.type || extensions_.contains(file.extension));
  }

 private:
  [[nodiscard]] bool is_typical(const ListedFile& file) const {
    return file.type == type_ && (file.numbered() || !numbered_) &&
           !aside_.contains(file.read.series);
  }

  /// Darks and flats are no frames, unless there is nothing else: then the longest series is.
  void set_calibration_aside(const std::vector<ListedFile>& files) {
    std::map<std::string, std::size_t> calibration;
    std::size_t others = 0;
    for (const ListedFile& file : files) {
      if (is_typical(file))
        ++(names_calibration(file.stem) ? calibration[file.read.series] : others);
    }
    std::size_t longest = 0;
    for (const auto& [series, count] : calibration) longest = std::max(longest, count);
    const bool others_are_frames = others > 1 || others >= longest;
    for (const auto& [series, count] : calibration) {
      if (others_are_frames || count < longest) aside_.insert(series);
    }
  }

  int type_ = 0;
  bool numbered_ = false;
  std::set<std::string> aside_;
  std::set<std::string> stems_;
  std::set<std::string> patterns_;
  std::set<std::string> extensions_;
};

void put_in_order(std::vector<ListedFile>& files, bool last_is_signed) {
  // Only images have a say in how numbers are read: "shot1.cih" has none in "shot-2.tif".
  for (const bool images : {true, false}) {
    std::vector<std::string> stems;
    for (const ListedFile& file : files) {
      if (file.type.has_value() == images) stems.push_back(file.stem);
    }
    std::vector<FrameName> names = read_frame_names(stems, last_is_signed);
    auto name = names.begin();
    for (ListedFile& file : files) {
      if (file.type.has_value() == images) file.read = std::move(*name++);
    }
  }
  std::ranges::sort(files, [](const ListedFile& one, const ListedFile& other) {
    return std::tie(one.read.pieces, one.name) < std::tie(other.read.pieces, other.name);
  });
}

/// Numbered frames whose names hold other words may be another camera's, or another shot's.
void warn_of_several_series(const std::vector<const ListedFile*>& frames, const std::string& folder,
                            const ClipOptions& options) {
  const ListedFile& first = *frames.front();
  const auto other = std::ranges::find_if(frames, [&](const ListedFile* file) {
    return file->numbered() && file->read.series != first.read.series &&
           words_in(file->read.series) != words_in(first.read.series);
  });
  if (other == frames.end()) return;
  warn(options, fmt::format("{} holds several series, such as {} and {}, and all are replayed: to "
                            "replay one, give it a folder of its own",
                            folder, in_quotes(first.name), in_quotes((*other)->name)));
}

/// A camera's frames -12 to -1 have the names of anyone else's 1 to 12, in the reverse order.
void warn_of_doubtful_sign(const std::vector<const ListedFile*>& frames, const std::string& folder,
                           const ClipOptions& options) {
  const auto in_doubt = [](const ListedFile* file) { return file->read.may_be_negative; };
  if (frames.size() < 2 || !std::ranges::all_of(frames, in_doubt)) return;
  warn(options,
       fmt::format("{} is replayed from {} to {}, which is backwards if the hyphen is a minus: "
                   "for frames from before a trigger, put an underscore before it, or add the "
                   "camera's .chd or .cih",
                   folder, in_quotes(frames.front()->name), in_quotes(frames.back()->name)));
}

}  // namespace

std::vector<std::filesystem::path> frame_files_in(const std::filesystem::path& folder,
                                                  std::optional<bool> last_is_signed,
                                                  const ClipOptions& options) {
  std::vector<ListedFile> files = list_files(folder);
  put_in_order(files, last_is_signed.value_or(false));
  const FrameFamily family(files);
  std::vector<const ListedFile*> frames;
  std::vector<std::string_view> strays;
  for (const ListedFile& file : files) {
    if (family.includes(file)) {
      frames.push_back(&file);
    } else if (file.type) {
      strays.emplace_back(file.name);
    }
  }
  const std::string name = in_quotes(folder.native());
  if (frames.empty()) {
    // What it does hold may have a name.
    for (const ListedFile& file :
         std::span(files).first(std::min<std::size_t>(files.size(), 100))) {
      refuse_if_foreign_file(folder / file.name);
    }
    throw bad_input("{} holds no images and is not a recording: name a file, or another folder",
                    name);
  }
  if (!strays.empty()) {
    const std::string more =
        strays.size() > 1 ? fmt::format(" and {} more", format_count(strays.size() - 1)) : "";
    warn(options, fmt::format("left out {}{} in {}: not named or stored like the frames",
                              in_quotes(strays[0]), more, name));
  }
  warn_of_several_series(frames, name, options);
  if (!last_is_signed) warn_of_doubtful_sign(frames, name, options);
  std::vector<std::filesystem::path> paths;
  paths.reserve(frames.size());
  for (const ListedFile* file : frames) paths.push_back(folder / file->name);
  return paths;
}

}  // namespace ringside::files
