#include "ui/plots/models/plot_data.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/units.hpp"
#include "ui/regions/models/regions_draft.hpp"

namespace ringside::ui {
namespace {

/// Gathers curves from a stretch of a timeline.
class TimePlot {
 public:
  TimePlot(const PlotSource& source, double from, double to, PlotData plot)
      : source_(source), from_(source.now + from), to_(source.now + to), plot_(std::move(plot)) {
    for (Timeline::Marker marker : source.timeline.markers()) {
      if (marker.time < from_ || marker.time > to_) continue;
      marker.time -= source.now;
      plot_.markers.push_back(marker);
    }
  }

  /// Adds the quantity's series of every owner, each drawn like `style`.
  TimePlot& add(Quantity quantity, const Curve& style) {
    for (const auto& [key, series] : source_.timeline.series()) {
      if (key.quantity != quantity) continue;
      Series::Points points = series.between(from_, to_);
      for (double& time : points.times) time -= source_.now;
      Curve curve = style;
      curve.name = (key.owner + ' ' + style.name).trimmed();
      curve.colour += source_.timeline.rank_of(key.owner);
      curve.x = std::move(points.times);
      curve.y = std::move(points.values);
      if (!curve.x.empty()) plot_.curves.push_back(std::move(curve));
    }
    return *this;
  }

  PlotData done() {
    std::stable_sort(
        plot_.curves.begin(), plot_.curves.end(),
        [](const Curve& one, const Curve& other) { return one.colour < other.colour; });
    return std::move(plot_);
  }

 private:
  const PlotSource& source_;
  double from_;
  double to_;
  PlotData plot_;
};

PlotData latency_plot(const PlotSource& source, double from, double to) {
  using enum Curve::Weight;
  return TimePlot(source, from, to,
                  {.y_unit = Unit::seconds,
                   .log_y = true,
                   .deadline = source.ring.deadline,
                   .hint = "Latency shows while a consumer gets frames"})
      .add(Quantity::latency_p50, {.name = "p50", .unit = Unit::seconds})
      .add(Quantity::latency_p99, {.name = "p99", .unit = Unit::seconds, .weight = second})
      .add(Quantity::latency_max, {.name = "max", .unit = Unit::seconds, .weight = faint})
      .done();
}

PlotData distribution_plot(const PlotSource& source, double /*from*/, double /*to*/) {
  PlotData plot{.over_time = false,
                .y_unit = Unit::frames,
                .log_x = true,
                .log_y = true,
                .deadline = source.ring.deadline,
                .hint = "The distribution shows once a consumer runs"};
  for (const ConsumerStatus& consumer : source.ring.consumers) {
    if (!consumer.distribution || consumer.role == status::Role::console) continue;
    Curve curve{.name = consumer.name,
                .unit = Unit::frames,
                .colour = source.timeline.rank_of(consumer.name)};
    constexpr std::size_t merged = 4;  // Eight points to an octave.
    const auto& counts = consumer.distribution->counts;
    for (std::size_t first = merged * 8; first < counts.size(); first += merged) {
      const auto* const begin = first == merged * 8 ? counts.data() : counts.data() + first;
      const std::uint64_t count = std::accumulate(begin, counts.data() + first + merged, 0UL);
      if (count == 0) continue;
      curve.x.push_back(to_seconds(ring::Histogram::upper_edge(first + merged - 1)));
      curve.y.push_back(static_cast<double>(count));
    }
    if (!curve.x.empty()) plot.curves.push_back(std::move(curve));
  }
  return plot;
}

PlotData age_plot(const PlotSource& source, double from, double to) {
  return TimePlot(source, from, to,
                  {.y_unit = Unit::seconds, .hint = "The age shows while the preview is live"})
      .add(Quantity::display_age, {.name = "acquisition to display", .unit = Unit::seconds})
      .done();
}

PlotData occupancy_plot(const PlotSource& source, double from, double to) {
  return TimePlot(source, from, to,
                  {.y_unit = Unit::percent, .hint = "Occupancy shows while a source runs"})
      .add(Quantity::occupancy, {.name = "ring", .unit = Unit::percent, .colour = -1})
      .add(Quantity::lag, {.name = "lag",
                           .unit = Unit::frames,
                           .weight = Curve::Weight::second,
                           .right_axis = true})
      .done();
}

PlotData rate_plot(const PlotSource& source, double from, double to) {
  return TimePlot(source, from, to,
                  {.y_unit = Unit::rate, .hint = "The rate shows while a source runs"})
      .add(Quantity::rate, {.name = "rate", .unit = Unit::rate})
      .add(Quantity::losses, {.name = "lost in 0.1 s",
                              .unit = Unit::frames,
                              .colour = 1,
                              .weight = Curve::Weight::bars,
                              .right_axis = true})
      .done();
}

/// The selected region's readings; else those that have limits; else the first few.
std::vector<std::string> readings_to_plot(const PlotSource& source) {
  constexpr std::size_t most = 6;
  std::vector<std::string> all;
  std::vector<std::string> selected;
  std::vector<std::string> limited;
  for (const auto& [key, series] : source.timeline.series()) {
    if (key.quantity != Quantity::reading_high) continue;
    const std::string& name = all.emplace_back(key.owner.toStdString());
    if (region_of(name) == source.region) selected.push_back(name);
    if (std::ranges::any_of(source.ring.limit_states,
                            [&name](const auto& each) { return each.limit.reading == name; }))
      limited.push_back(name);
  }
  std::vector<std::string>& chosen =
      selected.empty() ? (limited.empty() ? all : limited) : selected;
  chosen.resize(std::min(chosen.size(), most));
  return chosen;
}

PlotData readings_plot(const PlotSource& source, double from, double to) {
  PlotData plot = TimePlot(source, from, to,
                           {.hint = source.ring.readings.empty()
                                        ? "Draw a rectangle or a polygon, under Regions"
                                        : "No frame has been measured in this time"})
                      .done();
  int colour = 0;
  for (const std::string& name : readings_to_plot(source)) {
    const auto points = [&](Quantity quantity) {
      const auto found = source.timeline.series().find({quantity, qt_text(name)});
      return found == source.timeline.series().end()
                 ? Series::Points()
                 : found->second.between(source.now + from, source.now + to);
    };
    const Series::Points high = points(Quantity::reading_high);
    const Series::Points low = points(Quantity::reading_low);
    if (high.times.empty() || low.times != high.times) continue;
    Curve curve{.name = qt_text(name), .colour = colour};
    for (const LiveReading& reading : source.ring.readings) {
      if (reading.info.name == name && !reading.info.unit.empty())
        curve.name += " (" + qt_text(reading.info.unit) + ')';
    }
    // Both extremes of each step, so that one frame's spike shows, up or down.
    for (std::size_t step = 0; step < high.times.size(); ++step) {
      curve.x.insert(curve.x.end(), 2, high.times[step] - source.now);
      const bool rises = step > 0 && high.values[step] > high.values[step - 1];
      curve.y.push_back((rises ? low : high).values[step]);
      curve.y.push_back((rises ? high : low).values[step]);
    }
    plot.curves.push_back(std::move(curve));
    for (const auto& each : source.ring.limit_states) {
      if (each.limit.reading != name) continue;
      plot.curves.push_back(
          {.name = "limit " + qt_text(status::format_reading(each.limit.value, each.limit.unit)),
           .colour = colour,
           .weight = Curve::Weight::second,
           .x = {from, to},
           .y = {each.limit.value, each.limit.value}});
    }
    ++colour;
  }
  return plot;
}

PlotData line_plot(const PlotSource& source, double /*from*/, double /*to*/) {
  PlotData plot{
      .over_time = false, .x_unit = Unit::pixels, .hint = "Draw a line on the picture (L)"};
  if (!source.picture || source.picture->line.empty()) return plot;
  Curve curve{.name = "value along the line", .y = source.picture->line};
  curve.x.resize(curve.y.size());
  std::iota(curve.x.begin(), curve.x.end(), 0);
  plot.curves.push_back(std::move(curve));
  return plot;
}

const char* csv_unit(Unit unit) {
  constexpr std::array names{"s", "frames", "%", "fps", "", "px"};
  return names.at(static_cast<std::size_t>(unit));
}

}  // namespace

QString unit_text(Unit unit, double value) {
  switch (unit) {
    case Unit::seconds:
      return seconds_text(value);
    case Unit::frames:
      return frames_text(static_cast<std::uint64_t>(std::llround(std::max(value, 0.0))));
    case Unit::percent:
      return QString::number(value, 'g', 3) + '%';
    case Unit::rate:
      return rate_text(std::max(value, 0.0));
    case Unit::pixels:
      return QString::number(value, 'f', 0) + " px";
    case Unit::value:
      break;
  }
  return value_text(value);
}

std::optional<double> Curve::value_near(double at, double reach) const {
  auto nearest = std::lower_bound(x.begin(), x.end(), at);
  if (nearest != x.begin() && (nearest == x.end() || at - nearest[-1] < *nearest - at)) --nearest;
  if (nearest == x.end() || std::abs(*nearest - at) > reach) return std::nullopt;
  const double value = y.at(static_cast<std::size_t>(nearest - x.begin()));
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

QByteArray PlotData::csv() const {
  QByteArray table = "trace,x,x_unit,y,y_unit\n";
  for (const Curve& curve : curves) {
    const QByteArray name = csv_field(curve.name).toUtf8();
    for (std::size_t point = 0; point < curve.x.size(); ++point) {
      if (std::isnan(curve.y[point])) continue;
      table += name + ',' + QByteArray::number(curve.x[point], 'g', 7) + ',' + csv_unit(x_unit) +
               ',' + QByteArray::number(curve.y[point], 'g', 7) + ',' + csv_unit(curve.unit) + '\n';
    }
  }
  return table;
}

std::span<const PlotKind> plot_kinds() {
  static constexpr std::array<PlotKind, 7> kinds{{
      {"latency", "Latency",
       "From a frame's commit to each consumer: the median, the 99th percentile and the worst.",
       latency_plot},
      {"distribution", "Latency distribution", "How many of the run's frames had each latency.",
       distribution_plot},
      {"age", "Age at display", "How old each frame was when this window showed it.", age_plot},
      {"occupancy", "Occupancy and lag",
       "The share of the ring that is yet to be read, and each consumer's frames to read.",
       occupancy_plot},
      {"rate", "Rate and losses", "Frames published each second, and frames lost.", rate_plot},
      {"region", "Readings",
       "Every frame's readings, with their limits. Select a region to see its own.", readings_plot},
      {"line", "Line profile", "The shown frame's values along the line.", line_plot},
  }};
  return kinds;
}

}  // namespace ringside::ui
