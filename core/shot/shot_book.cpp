#include "core/shot/shot_book.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <nlohmann/json.hpp>
#include <ranges>

#include "core/base/errors.hpp"
#include "core/base/json_object.hpp"
#include "core/base/text.hpp"
#include "core/os/file_descriptor.hpp"
#include "core/os/files.hpp"
#include "core/os/scheduling.hpp"
#include "core/recording/shot_folder.hpp"
#include "core/shot/window_start.hpp"

namespace ringside::shot {
namespace {

using recording::Numbered;

constexpr const char* book_name = ".latest-shots";
constexpr std::size_t most_booked = 256;
constexpr std::size_t largest_book = std::size_t{1} << 20U;

/// The book, locked while this lasts. If it is lost, the folders' names give the next number.
class Book {
 public:
  Book(std::filesystem::path shots, bool to_write) : shots_(std::move(shots)) {
    if (std::error_code ignored; to_write) std::filesystem::create_directories(shots_, ignored);
    const int mode = to_write ? O_RDWR | O_CREAT : O_RDONLY;
    file_ = os::FileDescriptor(::open((shots_ / book_name).c_str(), mode | O_CLOEXEC, 0666));
    if (!file_ && to_write) refuse(errno);
    if (!file_) return;
    // A process that is paused with the lock must not cost the others their shot.
    const Clock::time_point patience = Clock::now() + std::chrono::milliseconds(500);
    while (::flock(file_.get(), (to_write ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 &&
           errno == EWOULDBLOCK && Clock::now() < patience) {
      os::sleep_until(Clock::now() + std::chrono::microseconds(200));
    }
    read();
  }

  [[nodiscard]] const std::vector<BookedShot>& entries() const noexcept { return entries_; }

  [[nodiscard]] std::uint64_t highest() const {
    return highest_ ? *highest_ : Numbered::last_in(shots_, "shot").value_or(Numbered{}).number;
  }

  [[nodiscard]] std::filesystem::path folder_of(Numbered name) const {
    return shots_ / name.name("shot");
  }

  /// False if it is there already.
  [[nodiscard]] bool make(Numbered name) const {
    if (::mkdir(folder_of(name).c_str(), 0777) == 0) return true;
    if (errno != EEXIST) refuse(errno);
    return false;
  }

  void add(const BookedShot& shot) {
    highest_ = std::max(highest(), shot.time ? shot.name.number : 0);
    std::erase_if(entries_, [&](const BookedShot& each) { return each.name == shot.name; });
    entries_.push_back({shot.name, shot.time});
    nlohmann::json json{{"boot", boot()}, {"highest", *highest_}};
    for (const BookedShot& each :
         std::span(entries_).last(std::min(entries_.size(), most_booked))) {
      json["shots"].push_back(
          {{"folder", each.name.name("shot")},
           {"ns", each.time.value_or(Clock::time_point{}).time_since_epoch().count()}});
    }
    const std::string text = json.dump();
    if (const int error = os::write_all(file_.get(), text); error != 0) refuse(error);
    if (::ftruncate(file_.get(), static_cast<off_t>(text.size())) != 0) refuse(errno);
  }

  [[noreturn]] void refuse(int error) const {
    throw failure("cannot make a shot's folder in {} ({}): {}", in_quotes(shots_.string()),
                  errno_text(error), remedy_for(error, "check that folder and its disk"));
  }

 private:
  static std::string boot() {
    return os::read_small_file("/proc/sys/kernel/random/boot_id", "boot id", largest_book);
  }

  void read() {
    struct stat status{};
    ::fstat(file_.get(), &status);
    std::string text(std::min(static_cast<std::size_t>(status.st_size), largest_book), '\0');
    if (::pread(file_.get(), text.data(), text.size(), 0) < 0) return;
    const auto json = parse_object(text);
    if (!json) return;
    highest_ = std::min(count_in(*json, "highest"), recording::largest_shot_number);
    const bool same_clock = text_in(*json, "boot") == boot();
    for (const nlohmann::json& entry : part_in(*json, "shots")) {
      const auto name = Numbered::parse(text_in(entry, "folder"), "shot");
      const Duration time(same_clock ? count_in(entry, "ns") : 0);
      if (name) entries_.push_back({*name});
      if (name && time != Duration{}) entries_.back().time = Clock::time_point(time);
    }
  }

  std::filesystem::path shots_;
  os::FileDescriptor file_;
  std::optional<std::uint64_t> highest_;
  std::vector<BookedShot> entries_;
};

bool belongs_to(const BookedShot& shot, const Booking& event, std::optional<Numbered> armed) {
  if (!shot.time || (armed && shot.name != *armed)) return false;
  if (event.label.number && event.label.number != shot.name.number) return false;
  return span_of_shot(*shot.time, event.pre, event.post).contains(event.time);
}

/// Another host may share the folder, and have made it for its own cameras.
bool is_shared(const std::filesystem::path& folder, const Booking& event) {
  const auto list = recording::ShotList::in(folder);
  return event.label.take != 0 && list &&
         std::ranges::find_first_of(list->cameras, event.cameras) == list->cameras.end();
}

Numbered make_folder(const Book& book, const Booking& event) {
  const Label& label = event.label;
  Numbered name{label.number.value_or(0), std::max<std::uint64_t>(label.take, 1)};
  if (!label.number) name.number = std::max(book.highest() + 1, event.least_number);
  while (!book.make(name) && !is_shared(book.folder_of(name), event)) {
    ++(label.number ? name.take : name.number);
  }
  return name;
}

}  // namespace

ring::Interval span_of_shot(Clock::time_point trigger, Duration pre, Duration post) noexcept {
  return {earlier_by(trigger, std::max(pre, same_moment)),
          os::deadline_after(std::max(post, same_moment), trigger)};
}

BookedShot book_shot(const std::filesystem::path& shots, const Booking& booking) {
  Book book(shots, true);
  std::optional<Numbered> armed = booking.armed;
  if (armed && booking.label.number.value_or(armed->number) != armed->number) armed.reset();
  for (const BookedShot& shot : std::views::reverse(book.entries())) {
    if (!belongs_to(shot, booking, armed)) continue;
    const bool is_taken = !armed && !booking.camera.empty() &&
                          std::filesystem::exists(book.folder_of(shot.name) / booking.camera);
    if (!is_taken) return shot;
  }
  const BookedShot shot{armed ? *armed : make_folder(book, booking), booking.time, true};
  const std::filesystem::path folder = book.folder_of(shot.name);
  const Duration now = std::chrono::system_clock::now().time_since_epoch();
  auto list = recording::ShotList::in(folder).value_or(recording::ShotList{
      shot.name.number, now + (booking.time - Clock::now()), {}, booking.label.metadata});
  for (const std::string& camera : booking.cameras) {
    if (std::ranges::count(list.cameras, camera) == 0) list.cameras.push_back(camera);
  }
  if (const int error = list.write_to(folder); error != 0) book.refuse(error);
  book.add(shot);
  return shot;
}

void check_bookable(const std::filesystem::path& shots) { const Book book(shots, true); }

void book_armed(const std::filesystem::path& shots, Numbered name) {
  Book(shots, true).add({name});
}

std::optional<BookedShot> last_booked(const std::filesystem::path& shots,
                                      std::optional<std::uint64_t> number) {
  const Book book(shots, false);
  for (const BookedShot& shot : std::views::reverse(book.entries())) {
    if (!number || number == shot.name.number) return shot;
  }
  return {};
}

std::uint64_t next_shot_number(const std::filesystem::path& shots) {
  const std::uint64_t present = Numbered::last_in(shots, "shot").value_or(Numbered{}).number;
  return std::max(Book(shots, false).highest(), present) + 1;
}

}  // namespace ringside::shot
