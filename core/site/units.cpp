#include "core/site/units.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/os/child.hpp"
#include "core/os/files.hpp"

namespace ringside::site {
namespace {

constexpr uid_t first_login_uid = 1000;

bool is_plain(char letter, std::string_view others) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         others.find(letter) != std::string_view::npos;
}

/// One word of a command line, whatever it holds (systemd.service(5), systemd.syntax(7)).
std::string unit_word(std::string_view text) {
  if (std::ranges::all_of(text, [](char letter) { return is_plain(letter, "/_.,:=+-"); }))
    return std::string(text);
  std::string word = "\"";
  for (const char letter : text) {
    if (letter == '%' || letter == '$') {
      word.append(2, letter);
    } else if (letter == '"' || letter == '\\' ||
               std::iscntrl(static_cast<unsigned char>(letter)) != 0) {
      word += fmt::format("\\x{:02x}", letter);
    } else {
      word += letter;
    }
  }
  return word + '"';
}

std::string site_name(const Site& site) {
  std::string name = site.file.stem();
  std::ranges::replace_if(name, [](char letter) { return !is_plain(letter, "_-"); }, '_');
  return name.substr(0, 64);
}

/// The first line of each unit, by which it is known for this site's.
std::string heading_of(const Site& site) {
  return fmt::format("# Written by `ringside units` from {}.", in_quotes(site.file.native()));
}

bool is_of_site(const std::filesystem::path& unit, const Site& site) {
  std::string line;
  std::ifstream in(unit);
  return std::getline(in, line) && line == heading_of(site);
}

std::string service_of(const Site& site, const Process& process,
                       const std::filesystem::path& program, const passwd& user) {
  std::string command = unit_word(program.native());
  for (const std::string& word : process.words) command += " " + unit_word(word);
  // Units stop in the reverse of their order.
  std::string order;
  for (const Process& other : processes_of(site)) {
    if (other.ring == process.ring && other.job > process.job)
      order += " " + unit_name(site, other);
  }
  std::string more;
  if (user.pw_uid >= first_login_uid) {
    more = fmt::format(
        "# Or the user's last logout would delete the rings (RemoveIPC).\n"
        "ExecStartPre=-+loginctl enable-linger {}\n",
        user.pw_uid);
  }
  return fmt::format(R"({0}

[Unit]
Description=Ringside {1} for ring {2}
Documentation=man:ringside(1)
PartOf={3}
Wants=network-online.target
After=network-online.target remote-fs.target{4}
# A camera may be off, or a disk full, for any length of time.
StartLimitIntervalSec=0

[Service]
User={5}
{6}ExecStart={7}
# 3 means that frames were lost.
SuccessExitStatus=3
Restart=always
RestartSec=2
# Time to flush a shot, which the hooks that it starts may outlast.
TimeoutStopSec=5min
KillMode=mixed
LimitMEMLOCK=infinity
LimitRTPRIO=99
)",
                     heading_of(site), to_string(process.job), process.ring, target_name(site),
                     order, user.pw_name, more, command);
}

}  // namespace

std::string target_name(const Site& site) {
  return fmt::format("ringside-{}.target", site_name(site));
}

std::string unit_name(const Site& site, const Process& process) {
  return fmt::format("ringside-{}-{}-{}.service", site_name(site), process.ring,
                     to_string(process.job));
}

std::map<std::string, std::string> units_of(const Site& site, const std::filesystem::path& program,
                                            const std::optional<std::string>& user) {
  struct stat file{};
  ::stat(site.file.c_str(), &file);
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  const passwd* const account = user ? ::getpwnam(user->c_str()) : ::getpwuid(file.st_uid);
  if (account == nullptr) {
    throw bad_input("there is no user {}: give --user an account of this host",
                    in_quotes(user.value_or(std::to_string(file.st_uid))));
  }
  std::map<std::string, std::string> units;
  std::string wants;
  for (const Process& process : processes_of(site)) {
    units[unit_name(site, process)] = service_of(site, process, program, *account);
    wants += fmt::format("Wants={}\n", unit_name(site, process));
  }
  units[target_name(site)] = fmt::format(
      "{}\n\n[Unit]\nDescription=Ringside site {}\nDocumentation=man:ringside(1)\n{}\n"
      "[Install]\nWantedBy=multi-user.target\n",
      heading_of(site), site_name(site), wants);
  return units;
}

std::vector<std::filesystem::path> write_units(const Site& site,
                                               const std::map<std::string, std::string>& units,
                                               const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  for (const auto& [name, text] : units) {
    if (std::filesystem::exists(folder / name, ignored) && !is_of_site(folder / name, site)) {
      throw bad_input("{} was not written from this site file: remove it, or rename the site file",
                      in_quotes((folder / name).native()));
    }
  }
  std::vector<std::filesystem::path> written;
  for (const auto& [name, text] : units) {
    if (const int error = os::replace_file(written.emplace_back(folder / name), text); error != 0) {
      throw failure("cannot write {} ({}): choose another folder, or use sudo",
                    in_quotes(written.back().native()), errno_text(error));
    }
  }
  for (const std::filesystem::path& old : os::list_folder(folder)) {
    if (old.extension() == ".service" && !units.contains(old.filename()) && is_of_site(old, site)) {
      std::filesystem::remove(old, ignored);
    }
  }
  return written;
}

std::optional<std::filesystem::path> installed_units(const Site& site) {
  const char* const given = std::getenv("SYSTEMD_UNIT_PATH");  // NOLINT(concurrency-mt-unsafe)
  for (std::filesystem::path folder : split(
           fmt::format("{}:/etc/systemd/system:/run/systemd/system", given != nullptr ? given : ""),
           ':')) {
    if (!folder.empty() && is_of_site(folder / target_name(site), site)) return folder;
  }
  return {};
}

void switch_units(const Site& site, const std::vector<Process>& processes,
                  const std::string& verb) {
  std::vector<std::string> words{verb, target_name(site)};
  for (const Process& process : processes) words.push_back(unit_name(site, process));
  os::StreamFile said;
  os::Child systemctl({.program = "systemctl",
                       .arguments = words,
                       .descriptors = {STDIN_FILENO, said.descriptor(), said.descriptor()}},
                      "install systemd, or remove the site's units");
  if (systemctl.wait().status == 0) return;
  const std::vector<std::string> lines = said.take_lines();
  throw failure("systemd would not {} the site ({}): use sudo, or run `ringside units` again", verb,
                lines.empty() ? "it gave no reason" : lines.front());
}

}  // namespace ringside::site
