#include "core/shot/arming.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <nlohmann/json.hpp>

#include "core/base/errors.hpp"
#include "core/base/json_object.hpp"
#include "core/base/text.hpp"
#include "core/os/child.hpp"
#include "core/recording/numbered.hpp"
#include "core/shot/shot_book.hpp"
#include "core/shot/shot_control.hpp"
#include "core/shot/waiting.hpp"

namespace ringside::shot {
namespace {

constexpr int first_inherited_lock = STDERR_FILENO + 1;

/// A shot that was abandoned without `disarm` would otherwise take the next one's trigger too.
void disarm_earlier_shots(const ArmRequest& request) {
  for (const std::string& name : request.rings) {
    const auto ring = ring::Observer::find(name);
    if (!ring) continue;
    for (const status::ArchiverOnRing& earlier : disarm_forgotten(*ring)) {
      request.on_warning(fmt::format("shot {} was still armed on ring {}, and is now disarmed",
                                     earlier.status.shot.value_or(0), in_quotes(name)));
    }
  }
}

/// One for each ring.
std::vector<recording::Folder> claim_folders(const ArmRequest& request, ArmedShot& armed) {
  std::optional<std::uint64_t> number = request.shot;
  if (request.together && !number) number = next_shot_number(request.out);
  auto whole = recording::Folder::claim_numbered(request.out, "shot", number);
  armed.number = whole.number().value_or(0);
  armed.folder = whole.path();
  std::vector<recording::Folder> folders;
  if (request.rings.size() == 1 && !request.together) {
    folders.push_back(std::move(whole));
  } else {
    for (const std::string& ring : request.rings) folders.push_back(whole.claim_inside(ring));
  }
  return folders;
}

std::vector<std::string> archiver_words(const ArmRequest& request, const std::string& ring,
                                        const recording::Folder& folder) {
  flags::CommandLine line("archive");
  line.flag("--ring", ring).flag("--out", folder.path().native());
  line.flag("--shot", std::to_string(folder.number().value_or(0)));
  for (const auto& [name, value] : request.flags) {
    if (name != "--ring" && name != "--out" && name != "--shot" && name != "--site") {
      line.flag(name, value);
    }
  }
  if (request.together) line.flag("--together", fmt::format("{}", fmt::join(request.rings, ",")));
  for (const std::string& each : request.rings) line.flag("--armed-with", each);
  for (const auto& path : folder.made()) line.flag("--armed-in", path.native());
  std::vector<std::string> words = line.words();
  words.emplace_back("--json");
  return words;
}

/// An archiver until it is ready. Its first line of output says that it is, or is its result.
class StartingArchiver {
 public:
  StartingArchiver(const ArmRequest& request, const std::string& ring,
                   const recording::Folder& folder)
      : child_(start(request, ring, folder)) {}

  [[nodiscard]] os::Child& child() noexcept { return child_; }
  [[nodiscard]] std::vector<std::string> log() { return log_.take_lines(); }

  void await_ready() {
    std::string line;
    std::array<char, 1024> part{};
    while (!line.ends_with('\n')) {
      const ssize_t count = ::read(output_.get(), part.data(), part.size());
      if (count == 0 || (count < 0 && errno != EINTR)) break;
      if (count > 0) line.append(part.data(), static_cast<std::size_t>(count));
    }
    const nlohmann::json said = parse_object(line).value_or(nlohmann::json());
    if (flag_in(said, "ready")) return;

    constexpr int bad_input_status = 2;
    const os::Ending ending = child_.wait();
    if (const std::string sentence = text_in(said, "error"); !sentence.empty()) {
      throw Error(sentence,
                  ending.status == bad_input_status ? Error::Kind::bad_input : Error::Kind::failed);
    }
    const std::vector<std::string> lines = log();
    throw failure("the archiver ended with status {} before it was ready{}: arm again",
                  ending.status, lines.empty() ? "" : " (" + lines.back() + ")");
  }

 private:
  os::Child start(const ArmRequest& request, const std::string& ring,
                  const recording::Folder& folder) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw failure("cannot start an archiver ({}): {}", errno_text(errno),
                    remedy_for(errno, "close other programs"));
    }
    output_ = os::FileDescriptor(ends[0]);
    const os::FileDescriptor childs_end(ends[1]);
    os::Launch launch{.program = request.program,
                      .arguments = archiver_words(request, ring, folder),
                      .descriptors = {os::Launch::nowhere, childs_end.get(), log_.descriptor()},
                      .detached = true};
    for (const int lock : folder.locks()) launch.descriptors.push_back(lock);
    return {launch, "install Ringside again"};
  }

  os::FileDescriptor output_;
  os::StreamFile log_;
  os::Child child_;
};

}  // namespace

ArmedShot arm(const ArmRequest& request) {
  disarm_earlier_shots(request);
  ArmedShot armed;
  std::vector<recording::Folder> folders = claim_folders(request, armed);
  std::vector<StartingArchiver> archivers;
  archivers.reserve(folders.size());
  try {
    for (std::size_t i = 0; i < folders.size(); ++i) {
      archivers.emplace_back(request, request.rings[i], folders[i]);
      armed.archivers.push_back({request.rings[i], folders[i].path(), archivers[i].child().pid()});
    }
    for (StartingArchiver& archiver : archivers) archiver.await_ready();
    note_armed(request.out, armed.number);
    const auto name = recording::Numbered::parse(armed.folder.filename(), "shot");
    if (request.together && name) book_armed(request.out, *name);
  } catch (const std::exception&) {
    for (StartingArchiver& archiver : archivers) archiver.child().terminate();
    for (StartingArchiver& archiver : archivers) archiver.child().wait();
    throw;
  }
  for (recording::Folder& folder : folders) folder.disown();
  for (StartingArchiver& archiver : archivers) {
    for (const std::string& line : archiver.log()) request.on_log(line);
  }
  return armed;
}

recording::Folder Handover::folder(const std::filesystem::path& path,
                                   std::optional<std::uint64_t> shot) const {
  return recording::Folder::inherit(path, shot, made, first_inherited_lock);
}

nlohmann::json Handover::ready() { return {{"ready", true}}; }

}  // namespace ringside::shot
