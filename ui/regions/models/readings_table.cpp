#include "ui/regions/models/readings_table.hpp"

#include <algorithm>

#include "ui/regions/models/regions_draft.hpp"

namespace ringside::ui {
namespace {

/// Few enough digits to hold still.
QString brief(const LiveReading& reading) {
  if (!std::isfinite(reading.latest)) return "missing";
  const bool large = std::abs(reading.latest) >= 100 && std::abs(reading.latest) < 1e9;
  return (QString::number(reading.latest, large ? 'f' : 'g', large ? 0 : 3) + ' ' +
          qt_text(reading.info.unit))
      .trimmed();
}

/// A limit is "ok" only while a live measurer says so, of frames that are still coming.
TableModel::Cell limit_cell(const status::Limit& limit, const RingStatus& ring) {
  const auto watched = std::ranges::find_if(ring.limit_states, [&limit](const auto& each) {
    return each.limit.reading == limit.reading && each.limit.above == limit.above &&
           each.limit.value == limit.value;
  });
  const QString words =
      qt_text((watched == ring.limit_states.end() ? limit : watched->limit).describe());
  const QString short_words =
      words.mid(static_cast<qsizetype>(region_of(limit.reading).size()) + 1);
  if (watched != ring.limit_states.end() && watched->tripped)
    return {"TRIPPED: " + short_words, Tone::alarm};
  if (watched == ring.limit_states.end() || !ring.watched())
    return {"not watched: " + short_words, Tone::quiet};
  return {"ok: trips if " + short_words, Tone::good};
}

}  // namespace

void ReadingsTable::show(const RegionsDraft& draft, const RingStatus& ring) {
  std::vector<std::array<Cell, 3>> fresh;
  for (const readings::Region& region : draft.regions().regions) {
    std::array<Cell, 3> row{{{qt_text(region.name)}, {}, {}}};
    std::string shown = region.name + ".max";
    for (const status::Limit& limit : draft.regions().limits) {
      if (region_of(limit.reading) != region.name || row[2].tone == Tone::alarm) continue;
      const Cell state = limit_cell(limit, ring);
      if (row[2].tone && state.tone != Tone::alarm) continue;
      row[2] = state;
      shown = limit.reading;
    }
    QStringList all;
    for (const LiveReading& reading : ring.readings) {
      if (region_of(reading.info.name) != region.name || !ring.watched()) continue;
      const QString value = qt_text(status::format_reading(reading.latest, reading.info.unit));
      if (reading.info.name == shown || all.isEmpty()) row[1].text = brief(reading);
      all << qt_text(reading.info.name) + ' ' + value;
    }
    row[1].tip = all.join('\n');
    fresh.push_back(std::move(row));
  }
  replace_rows(rows_, std::move(fresh),
               [](const auto& one, const auto& other) { return one[0].text == other[0].text; });
}

}  // namespace ringside::ui
