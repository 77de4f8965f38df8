#include "core/files/read/details.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/json_object.hpp"
#include "core/base/text.hpp"
#include "core/files/read/header_text.hpp"

namespace ringside::files {

void put_detail(ClipInfo& info, const char* key, nlohmann::json value) {
  auto details =
      info.details.empty() ? nlohmann::json::object() : nlohmann::json::parse(info.details);
  details[key] = std::move(value);
  info.details = details.dump();
}

void add_detail(ClipInfo& info, const char* key, std::string_view text) {
  // Details travel in the ring's header, which has little room.
  constexpr std::size_t longest = 512;
  text = trimmed(text);
  if (!text.empty()) put_detail(info, key, valid_utf8(cut_utf8(text, longest)));
}

void add_detail(ClipInfo& info, const char* key, double number) {
  if (!std::isfinite(number)) return;
  put_detail(info, key,
             is_whole(number) ? nlohmann::json(static_cast<std::int64_t>(number))
                              : nlohmann::json(number));
}

void note_nonlinear(ClipInfo& info, std::string_view why) {
  add_detail(info, "values", fmt::format("not linear in light: {}", why));
}

void inherit_details(ClipInfo& info, std::string_view stream_details) {
  const auto details = parse_object(stream_details).value_or(nlohmann::json::object());
  for (const char* key : {"calibration", "values"}) {
    const nlohmann::json& value = part_in(part_in(details, "file"), key);
    if (!value.is_null()) put_detail(info, key, value);
  }
}

}  // namespace ringside::files
