#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/site/settings.hpp"

// One host's installation, as its site file describes it. Every path is absolute.
namespace ringside::site {

inline constexpr std::size_t most_rings = 64;

struct Camera {
  enum class Origin : std::uint8_t { grabber, bridge, relay };

  std::string name{};  ///< Its ring's.
  Origin origin = Origin::grabber;
  Settings source{};  ///< Of `grab`, or of `bridge pull`.
  std::optional<Settings> sync = Settings{};
  std::optional<Settings> serve{};
};

struct Relay {
  std::string name{};  ///< The ring that it makes.
  Settings settings{};
};

struct Shots {
  std::filesystem::path folder{};
  bool rearm = false;
  Settings settings{};  ///< Those that `arm` and `archive` share.

  /// Zero if it is not set.
  [[nodiscard]] Duration time(std::string_view flag) const;
  /// How long a shot goes on after its trigger, if that is known.
  [[nodiscard]] Duration post() const;
};

[[nodiscard]] std::filesystem::path default_logs();

struct Site {
  std::filesystem::path file{};
  std::filesystem::path logs = default_logs();
  std::optional<Shots> shots{};
  std::vector<Camera> cameras{};
  std::vector<Relay> relays{};

  /// Throws one sentence with the file and the line, also if a file that it names is wrong.
  [[nodiscard]] static Site load(const std::filesystem::path& file);
  /// Checks no other file, so it is quick, and a trigger does not depend on one.
  [[nodiscard]] static Site skim(const std::filesystem::path& file);
  /// Of a file that does not parse: a bare camera for each ring that its headings name.
  [[nodiscard]] static Site salvage(const std::filesystem::path& file);
  /// `file` is only for errors and relative paths.
  [[nodiscard]] static Site parse(std::string_view text, const std::filesystem::path& file,
                                  Checks checks);

  /// Without comments. A path in the file's folder is written from there.
  [[nodiscard]] std::string to_toml() const;

  [[nodiscard]] std::vector<std::string> camera_names() const;
  /// Throws if it has no `[shots]`.
  [[nodiscard]] const Shots& its_shots() const;
  /// The flags that `--site` stands for in that command.
  [[nodiscard]] std::vector<std::string> words_for(std::string_view command) const;
};

}  // namespace ringside::site
