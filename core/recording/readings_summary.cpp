#include "core/recording/readings_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/units.hpp"

namespace ringside::recording {
namespace {

constexpr std::size_t most_trips = 1000;
constexpr std::size_t values_at_once = std::size_t{1} << 20U;

/// Finds the trips in rows that come part by part, and so not in the frames' order.
class TripFinder {
 public:
  explicit TripFinder(const StoredReadings& stored) {
    for (const auto& [number, set] : stored.sets()) {
      for (const status::Limit& limit : set.limits) {
        Track& track = tracks_[set.measurer + "\n" + limit.as_tripped().describe()];
        track.limit = limit.as_tripped();
        tracks_of_[&set].push_back(&track);
      }
    }
  }

  void begin(std::size_t frames) {
    for (auto& [name, track] : tracks_) track.states.assign(frames, State::unknown);
  }

  void note(const StoredReadings::Set& set, std::size_t position, std::uint64_t tripped) {
    for (Track* track : tracks_of_[&set]) {
      track->states[position] =
          std::max(track->states[position], (tripped & 1U) != 0 ? State::tripped : State::clear);
      tripped >>= 1U;
    }
  }

  void end(std::span<const FrameRecord> frames, ReadingsSummary& summary) {
    for (std::size_t position = 0; position < frames.size(); ++position) {
      for (auto& [name, track] : tracks_) {
        if (track.states[position] == State::clear) track.standing.reset();
        if (track.states[position] != State::tripped) continue;
        if (!track.standing) {
          track.standing = summary.trips.size();
          if (summary.trips.size() < most_trips) {
            summary.trips.push_back({track.limit, frames[position]});
          } else {
            ++summary.trips_left_out;
          }
        }
        if (*track.standing < most_trips) ++summary.trips[*track.standing].frames;
      }
    }
  }

 private:
  enum class State : std::uint8_t { unknown, clear, tripped };
  struct Track {
    status::Limit limit;
    std::vector<State> states;
    std::optional<std::size_t> standing;
  };

  std::map<std::string, Track> tracks_;
  std::map<const StoredReadings::Set*, std::vector<Track*>> tracks_of_;
};

void add_values(std::span<const FrameRecord> frames, std::span<const double> values,
                ReadingsSummary& summary) {
  for (const FrameRecord& frame : frames) {
    for (ReadingsSummary::Column& column : summary.columns) {
      const double value = values.front();
      values = values.subspan(1);
      if (std::isnan(value)) continue;
      column.whole.add(value);
      if (column.slices.empty() || std::isinf(value)) continue;
      auto& slice = column.slices[frame.index * column.slices.size() / summary.frames];
      if (slice.count == 0) slice.shot_time = to_seconds(frame.shot_time);
      slice.add(value);
    }
  }
}

}  // namespace

void ReadingsSummary::Slice::add(double value) noexcept {
  min = count == 0 ? value : std::min(min, value);
  max = count == 0 ? value : std::max(max, value);
  sum += value;
  ++count;
}

ReadingsSummary ReadingsSummary::of(const Reader& reader, std::size_t slices) {
  const StoredReadings stored(reader);
  ReadingsSummary summary;
  summary.frames = reader.frame_count();
  if (stored.sets().empty()) return summary;
  slices = std::min<std::uint64_t>(slices, summary.frames);
  for (const ReadingInfo& reading : stored.columns()) {
    summary.columns.push_back({reading, {}, std::vector<Slice>(slices)});
  }
  TripFinder trips(stored);
  std::map<const StoredReadings::Set*, InForce> in_force;
  const std::size_t batch =
      std::clamp<std::size_t>(values_at_once / (stored.columns().size() + 1), 1, 16'384);
  for (std::uint64_t first = 0; first < summary.frames; first += batch) {
    const std::vector<FrameRecord> frames = reader.frames(first, batch);
    add_values(frames, stored.values(frames), summary);
    trips.begin(frames.size());
    stored.for_each_row(frames, [&](const auto& set, std::size_t at, std::uint64_t tripped, auto) {
      trips.note(set, at, tripped);
      if (set.regions_file.empty()) return;
      if (!in_force.contains(&set)) in_force[&set] = {set, first + at};
      in_force[&set].last = first + at;
    });
    trips.end(frames, summary);
  }
  for (auto& [set, each] : in_force) summary.in_force.push_back(std::move(each));
  std::ranges::sort(summary.in_force, {}, &InForce::first);
  return summary;
}

nlohmann::json ReadingsSummary::json() const {
  const nlohmann::json none = nlohmann::json::array();
  nlohmann::json json{{"readings", none}, {"trips", none}, {"regions", none}};
  for (const auto& [reading, whole, slices] : columns) {
    json["readings"].push_back({{"name", reading.name},
                                {"unit", reading.unit},
                                {"missing", frames - whole.count},
                                {"min", whole.count == 0 ? NAN : whole.min},
                                {"max", whole.count == 0 ? NAN : whole.max}});
  }
  for (const auto& [limit, first, count] : trips) {
    json["trips"].push_back({{"reading", limit.reading},
                             {limit.above ? "above" : "below", limit.value},
                             {"position", first.index},
                             {"frame_id", first.stamp.id},
                             {"shot_time_ns", first.shot_time.count()},
                             {"frames", count}});
  }
  for (const auto& [set, first, last] : in_force) {
    json["regions"].push_back({{"file", set.regions_file},
                               {"text", set.regions},
                               {"measurer", set.measurer},
                               {"first", first},
                               {"last", last}});
  }
  return json;
}

std::vector<std::pair<std::string, std::string>> ReadingsSummary::facts() const {
  constexpr std::size_t trips_in_words = 20;
  std::vector<std::pair<std::string, std::string>> facts;
  for (const auto& [limit, first, count] :
       std::span(trips).first(std::min(trips.size(), trips_in_words))) {
    facts.emplace_back("TRIPPED", fmt::format("{}, {} {} (frame id {}), for {}", limit.describe(),
                                              first.index == 0 ? "already at" : "at",
                                              format_duration(first.shot_time), first.stamp.id,
                                              counted(count, "frame")));
  }
  if (trips.size() > trips_in_words) {
    const std::uint64_t more = trips.size() - trips_in_words + trips_left_out;
    facts.emplace_back("TRIPPED", counted(more, "more time"));
  }
  for (const auto& [set, first, last] : in_force) {
    facts.emplace_back("regions",
                       fmt::format("{}, from position {} to {}", set.regions_file, first, last));
  }
  for (const auto& [reading, whole, slices] : columns) {
    std::string text = reading.name;
    if (whole.count != 0) {
      text += fmt::format(" from {} to {}", status::format_reading(whole.min, ""),
                          status::format_reading(whole.max, reading.unit));
    }
    if (whole.count != frames) text += ", missing for " + counted(frames - whole.count, "frame");
    facts.emplace_back("reading", text);
  }
  return facts;
}

}  // namespace ringside::recording
