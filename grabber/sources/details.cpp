#include "grabber/sources/details.hpp"

#include <nlohmann/json.hpp>

#include "core/status/status_record.hpp"

namespace ringside::grabber {

std::string details_text(nlohmann::json known, profile::Profile profile) {
  // It has no bearing on the pixels, and its list of hot pixels can be long.
  profile.display = {};
  known["profile"] = profile::to_toml(profile);
  return status::record_text(known);
}

}  // namespace ringside::grabber
