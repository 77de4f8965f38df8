#include "core/status/latest_readings.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/base/json_output.hpp"
#include "core/base/table.hpp"

namespace ringside::status {

LatestReadings LatestReadings::of(const ring::Observer& ring) {
  ReadingTables tables(ring);
  tables.refresh();
  return of(tables);
}

LatestReadings LatestReadings::of(const ReadingTables& tables) {
  LatestReadings latest;
  for (const ReadingTable& each : tables) {
    if (!each.live) continue;
    std::vector<double> values(each.table.columns());
    const std::uint64_t written = each.table.written();
    const auto key = written == 0 ? std::nullopt : each.table.read(written - 1, values);
    for (std::size_t column = 0; column < values.size(); ++column) {
      latest.values.push_back({each.set.measurer, each.set.readings[column],
                               key ? values[column] : NAN,
                               key ? std::optional(key->frame_id) : std::nullopt});
    }
    std::uint64_t marks = each.table.header().marks.load();
    for (const Limit& limit : each.set.limits) {
      latest.limits.push_back({each.set.measurer, limit, (marks & 1U) != 0});
      marks >>= 1U;
    }
  }
  return latest;
}

nlohmann::json LatestReadings::json() const {
  nlohmann::json json{{"readings", nlohmann::json::array()}, {"limits", nlohmann::json::array()}};
  for (const Value& each : values) {
    json["readings"].push_back({{"name", each.reading.name},
                                {"unit", each.reading.unit},
                                {"value", each.value},
                                {"frame_id", or_null(each.frame_id)},
                                {"measurer", each.measurer}});
  }
  for (const auto& [measurer, limit, tripped] : limits) {
    json["limits"].push_back({{"reading", limit.reading},
                              {limit.above ? "above" : "below", limit.value},
                              {"latch", limit.latch},
                              {"tripped", tripped},
                              {"measurer", measurer}});
  }
  return json;
}

std::vector<std::string> LatestReadings::lines() const {
  std::vector<TableRow> rows;
  rows.reserve(values.size());
  for (const Value& each : values) {
    rows.push_back({each.reading.name, format_reading(each.value, each.reading.unit)});
  }
  std::vector<std::string> lines = align_table(rows, 1);
  for (const LimitState& each : limits) {
    const Limit& limit = each.limit;
    std::string state = "TRIPPED";
    if (limit.latched_at)
      state += " at its earlier bound of " + format_reading(*limit.latched_at, limit.unit);
    if (limit.latch) state += ", until `ringside reset`";
    lines.push_back(
        fmt::format("limit {}: {}", limit.describe(), each.tripped ? state : "not tripped"));
  }
  return lines;
}

}  // namespace ringside::status
