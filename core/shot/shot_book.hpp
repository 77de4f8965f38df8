#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/recording/numbered.hpp"
#include "core/shot/label.hpp"

// How the processes of a host agree on a shot with nobody in charge. Whoever comes to an event
// first makes its folder, and notes that in a small file beside it, where the others look.
namespace ringside::shot {

/// Two copies of one trigger differ by less, though they came by way of another host's clock.
inline constexpr Duration same_moment = std::chrono::milliseconds(20);

/// An event in this time belongs to that shot, unless its number is another.
[[nodiscard]] ring::Interval span_of_shot(Clock::time_point trigger, Duration pre,
                                          Duration post) noexcept;

struct BookedShot {
  recording::Numbered name{};
  std::optional<Clock::time_point> time{};  ///< On this host's clock. Nothing while it is armed.
  bool is_new = false;
};

struct Booking {
  Label label{};
  Clock::time_point time{};  ///< On this host's clock.
  Duration pre{};
  Duration post{};
  std::vector<std::string> cameras{};
  std::optional<recording::Numbered> armed{};  ///< The folder that `arm` made for it.
  std::uint64_t least_number = 0;              ///< If the label has none.
  std::string camera{};  ///< Who asks, if an archiver: it cannot record one shot twice.
};

/// Finds the event's shot in the folder of all shots, or makes it. Throws if it cannot be made.
[[nodiscard]] BookedShot book_shot(const std::filesystem::path& shots, const Booking& booking);
/// Makes the folder of all shots, and throws now what would otherwise be thrown at a trigger.
void check_bookable(const std::filesystem::path& shots);
void book_armed(const std::filesystem::path& shots, recording::Numbered name);
/// The one that was armed or fired last, or the last with that number.
[[nodiscard]] std::optional<BookedShot> last_booked(const std::filesystem::path& shots,
                                                    std::optional<std::uint64_t> number);
/// The number after the highest that the folder has ever had.
[[nodiscard]] std::uint64_t next_shot_number(const std::filesystem::path& shots);

}  // namespace ringside::shot
