#include "core/shot/catalogue.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/base/errors.hpp"
#include "core/base/json_output.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/os/files.hpp"
#include "core/recording/folder_lock.hpp"
#include "core/recording/numbered.hpp"
#include "core/recording/reader.hpp"
#include "core/recording/utc.hpp"
#include "core/recording/verdict_json.hpp"

namespace ringside::shot {
namespace {

using recording::Outcome;

void add_words(ListedShot& shot, const recording::ShotInfo& said) {
  for (const auto& [key, value] : said.metadata) shot.metadata[key] = value;
  for (const recording::Note& note : said.notes) {
    if (std::ranges::count(shot.notes, note.text) == 0) shot.notes.push_back(note.text);
  }
}

void add_part(ListedShot& shot, const std::filesystem::path& folder) try {
  if (!recording::is_recording(folder))
    return shot.parts.push_back(recording::ShotPart::absent(folder));
  const recording::Reader reader(folder);
  const recording::ShotInfo& said = reader.manifest().shot;
  shot.parts.push_back({folder, reader.manifest().ring, said.number, reader.verdict()});
  shot.bytes += reader.disk_bytes();
  if (said.number) shot.number = said.number;
  if (!shot.utc) shot.utc = reader.time_base().zero_utc;
  add_words(shot, said);
} catch (const Error& error) {
  shot.parts.push_back(
      {.folder = folder, .verdict = recording::Verdict::of_no_recording(error.what())});
}

/// "A", "A:B", "A:" or ":B". Both ends are included.
std::pair<std::string, std::string> ends_of(const std::string& text) {
  const std::vector<std::string> ends = split(text, ':');
  if (ends.size() > 2 || text.empty())
    throw bad_input("{} is not a range: write A, A:B, A: or :B", in_quotes(text));
  return {ends.front(), ends.back()};
}

/// The same text, or a number inside the range that `wanted` is.
bool matches(const std::string& fact, const std::string& wanted) try {
  if (fact == wanted || wanted.find(':') == std::string::npos) return fact == wanted;
  const auto [low, high] = ends_of(wanted);
  const double value = parse_number(fact);
  return (low.empty() || value >= parse_number(low)) &&
         (high.empty() || value <= parse_number(high));
} catch (const Error&) {
  return false;
}

/// "2026-3-7" and "2026/03/07" are "2026-03-07".
std::string iso_date(std::string text) {
  if (text.empty()) return text;
  const std::string typed = text;
  std::ranges::replace_if(text, [](char letter) { return letter == '/' || letter == '.'; }, '-');
  const std::vector<std::string> parts = split(text, '-');
  constexpr std::array<std::uint64_t, 3> most{9999, 12, 31};
  std::string date;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const bool is_number = !parts[at].empty() && parts[at].size() <= 4 &&
                           parts[at].find_first_not_of("0123456789") == std::string::npos;
    if (at >= most.size() || !is_number || parts[0].size() != 4 ||
        parse_count(parts[at]) > most[at]) {
      throw bad_input("{} is not a date with the year first: write 2026-03-14, or 2026-03",
                      in_quotes(typed));
    }
    date += fmt::format("{}{:02}", at == 0 ? "" : "-", parse_count(parts[at]));
  }
  return date;
}

std::function<bool(const ListedShot&)> verdict_condition(const std::string& word) {
  if (word == "complete" || word == "incomplete") {
    return
        [wanted = word == "complete"](const ListedShot& shot) { return shot.complete() == wanted; };
  }
  for (auto code = static_cast<int>(Outcome::covered);
       code <= static_cast<int>(Outcome::no_recording); ++code) {
    if (word != to_string(static_cast<Outcome>(code))) continue;
    return [code](const ListedShot& shot) {
      return std::ranges::any_of(shot.parts, [code](const auto& part) {
        return part.verdict.outcome() == static_cast<Outcome>(code);
      });
    };
  }
  throw bad_input(
      "{} is not a verdict: give complete, incomplete, or an outcome such as frames_lost",
      in_quotes(word));
}

}  // namespace

std::optional<ListedShot> ListedShot::in(const std::filesystem::path& folder) {
  ListedShot shot{.folder = folder};
  const auto named = recording::Numbered::parse(folder.filename(), "shot");
  if (named) shot.number = named->number;
  try {
    if (recording::is_recording(folder)) {
      add_part(shot, folder);
      return shot;
    }
    if (const auto list = recording::ShotList::in(folder)) {
      shot.number = list->number;
      shot.utc = list->utc;
      recording::ShotInfo said{.metadata = list->metadata};
      recording::load_annotations(folder, said);
      add_words(shot, said);
    }
    for (const std::filesystem::path& part : recording::cameras_of_shot(folder))
      add_part(shot, part);
  } catch (const Error& error) {
    shot.parts.push_back(
        {.folder = folder, .verdict = recording::Verdict::of_no_recording(error.what())});
  }
  if (!shot.parts.empty()) return shot;
  // One that is only armed is no shot yet.
  if (!named || recording::is_claimed(folder) ||
      std::ranges::any_of(os::list_folder(folder),
                          [](const auto& each) { return recording::is_claimed(each); })) {
    return {};
  }
  shot.parts.push_back(
      {.folder = folder, .verdict = recording::Verdict::of_no_recording("its folder holds none")});
  return shot;
}

bool ListedShot::is_open() const noexcept {
  return std::ranges::any_of(parts, [](const auto& part) { return part.verdict.being_written; });
}

Outcome ListedShot::outcome() const noexcept {
  const auto spoilt =
      std::ranges::find_if(parts, [](const auto& part) { return !part.verdict.complete(); });
  return (spoilt != parts.end() ? *spoilt : parts.front()).verdict.outcome();
}

std::string ListedShot::local_time() const {
  if (!utc) return {};
  return fmt::format("{:%Y-%m-%d %H:%M:%S}",
                     fmt::localtime(std::chrono::floor<std::chrono::seconds>(*utc).count()));
}

nlohmann::json ListedShot::json() const {
  nlohmann::json all{{"shot", or_null(number)},
                     {"folder", folder.string()},
                     {"utc", utc ? nlohmann::json(recording::format_utc(*utc)) : nullptr},
                     {"complete", complete()},
                     {"outcome", to_string(outcome())},
                     {"verdict", recording::describe_shot(parts)},
                     {"bytes", bytes},
                     {"metadata", metadata},
                     {"notes", notes}};
  for (const recording::ShotPart& part : parts)
    all["recordings"].push_back(recording::part_json(part));
  return all;
}

void ShotFilter::add(std::string_view condition) {
  const auto [typed, value] = key_and_value(condition);
  const std::string key = lower_case(trimmed(typed));
  if (key == "shot") {
    const auto [low, high] = ends_of(value);
    conditions_.emplace_back(
        [least = low.empty() ? 0 : parse_count(low),
         most = high.empty() ? UINT64_MAX : parse_count(high)](const ListedShot& shot) {
          return shot.number >= least && shot.number <= most;
        });
  } else if (key == "date") {
    const auto [low, high] = ends_of(value);
    conditions_.emplace_back(
        [first = iso_date(low), last = iso_date(high)](const ListedShot& shot) {
          const std::string time = shot.local_time();
          return shot.utc && time >= first && time.substr(0, last.size()) <= last;
        });
  } else if (key == "verdict" || key == "outcome") {
    conditions_.push_back(verdict_condition(lower_case(value)));
  } else if (key == "camera") {
    conditions_.emplace_back([camera = value](const ListedShot& shot) {
      return std::ranges::count(shot.parts, camera, &recording::ShotPart::ring) != 0;
    });
  } else {
    conditions_.emplace_back([name = key.starts_with("meta.") ? key.substr(5) : key,
                              wanted = lower_case(value)](const ListedShot& shot) {
      return std::ranges::any_of(shot.metadata, [&](const auto& fact) {
        return lower_case(fact.first) == name && matches(lower_case(fact.second), wanted);
      });
    });
  }
}

void ShotFilter::older_than(Duration age) {
  conditions_.emplace_back(
      [before = std::chrono::system_clock::now().time_since_epoch() - age](const ListedShot& shot) {
        return shot.utc && shot.utc < before && !shot.is_open();
      });
}

bool ShotFilter::passes(const ListedShot& shot) const {
  return std::ranges::all_of(conditions_, [&](const auto& condition) { return condition(shot); });
}

std::vector<ListedShot> list_shots(const std::filesystem::path& folder, const ShotFilter& filter,
                                   const std::stop_token& stop) {
  if (std::error_code error; !std::filesystem::is_directory(folder, error)) {
    throw bad_input("{} is not a folder that can be read: give the one that holds the shots",
                    in_quotes(folder.string()));
  }
  const auto entries = os::list_folder(std::filesystem::absolute(folder).lexically_normal());
  std::atomic<std::size_t> next = 0;
  const auto read_some = [&] {
    std::vector<ListedShot> found;
    for (std::size_t at = 0; (at = next++) < entries.size() && !stop.stop_requested();) {
      if (std::error_code ignored; !entries[at].is_directory(ignored)) continue;
      auto shot = ListedShot::in(entries[at]);
      if (shot && filter.passes(*shot)) found.push_back(std::move(*shot));
    }
    return found;
  };
  std::vector<std::future<std::vector<ListedShot>>> readers(
      std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  for (auto& reader : readers) reader = std::async(std::launch::async, read_some);
  std::vector<ListedShot> shots;
  for (auto& reader : readers) std::ranges::move(reader.get(), std::back_inserter(shots));
  std::ranges::sort(shots, {}, [](const ListedShot& shot) {
    return std::tie(shot.number, shot.utc, shot.folder);
  });
  return shots;
}

}  // namespace ringside::shot
