#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "core/files/read/clip.hpp"

// What a file says besides its pixels.
namespace ringside::files {

/// Add a key to `info.details`. Empty text and numbers that are not finite are left out.
void add_detail(ClipInfo& info, const char* key, std::string_view text);
void add_detail(ClipInfo& info, const char* key, double number);
void put_detail(ClipInfo& info, const char* key, nlohmann::json value);
/// Says that its values are not in proportion to the light, and why.
void note_nonlinear(ClipInfo& info, std::string_view why);
/// Keeps what holds for the values of a file that was replayed, from its stream's details.
void inherit_details(ClipInfo& info, std::string_view stream_details);

}  // namespace ringside::files
