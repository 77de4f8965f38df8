#pragma once

#include <map>

#include "core/site/processes.hpp"

// A site under systemd: a service for each process, and a target for them all.
namespace ringside::site {

/// By file name. They are system units that run as `user`, or else as the site file's owner.
[[nodiscard]] std::map<std::string, std::string> units_of(const Site& site,
                                                          const std::filesystem::path& program,
                                                          const std::optional<std::string>& user);
[[nodiscard]] std::string target_name(const Site& site);
[[nodiscard]] std::string unit_name(const Site& site, const Process& process);

/// Writes them, and removes this site's that it no longer has. Returns those written.
std::vector<std::filesystem::path> write_units(const Site& site,
                                               const std::map<std::string, std::string>& units,
                                               const std::filesystem::path& folder);

/// The folder in which systemd has this site's units, if it does.
[[nodiscard]] std::optional<std::filesystem::path> installed_units(const Site& site);
/// `verb` is "start" or "stop". Throws with systemctl's words.
void switch_units(const Site& site, const std::vector<Process>& processes, const std::string& verb);

}  // namespace ringside::site
