#include "ui/regions/models/live_readings.hpp"

#include <cmath>
#include <limits>

namespace ringside::ui {

namespace {

bool lags(const RingStatus& ring, const QString& measurer) {
  constexpr double longest_seconds = 1.5;
  return std::ranges::any_of(ring.consumers, [&](const ConsumerStatus& consumer) {
    return consumer.alive && consumer.name == measurer && consumer.lag > 2 && ring.rate > 0 &&
           static_cast<double>(consumer.lag) > longest_seconds * ring.rate;
  });
}

}  // namespace

void LiveReadings::add_to(RingStatus& status, std::vector<Notice>& notices) {
  tables_.refresh();
  status.limit_states = status::LatestReadings::of(tables_).limits;
  for (status::ReadingTable& each : tables_) {
    if (!each.live) continue;
    const std::size_t first = status.readings.size();
    for (const ReadingInfo& reading : each.set.readings) status.readings.push_back({reading});
    const std::span<LiveReading> own = std::span(status.readings).subspan(first);
    each.follow(std::numeric_limits<std::uint64_t>::max(),
                [own](const ring::RowKey& /*key*/, std::span<const double> values) {
                  for (std::size_t column = 0; column < own.size(); ++column) {
                    own[column].lowest = std::fmin(own[column].lowest, values[column]);
                    own[column].highest = std::fmax(own[column].highest, values[column]);
                  }
                });
    each.values.resize(own.size());
    if (const std::uint64_t rows = each.table.written();
        rows != 0 && each.table.read(rows - 1, each.values)) {
      for (std::size_t column = 0; column < own.size(); ++column)
        own[column].latest = each.values[column];
    }
    if (!each.set.limits.empty() && lags(status, qt_text(each.set.measurer)))
      status.lagging_measurer = qt_text(each.set.measurer);
    if (!each.set.regions_file.empty()) {
      status.measured = {qt_text(each.set.measurer), qt_text(each.set.regions_file),
                         qt_text(each.set.regions)};
    }
  }
  if (std::exchange(lagging_, status.lagging_measurer).isEmpty() && !lagging_.isEmpty()) {
    notices.push_back({.severity = ring::Severity::alarm,
                       .ring = status.name,
                       .sender = lagging_,
                       .kind = "behind",
                       .text = lagging_ +
                               " is seconds behind, so its limits guard nothing: stop it "
                               "under Consumers, and press “Start sync”"});
  }
}

}  // namespace ringside::ui
