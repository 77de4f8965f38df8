#include "ui/review/models/readings_plot.hpp"

#include <algorithm>
#include <cmath>

#include "ui/shared/models/background.hpp"

namespace ringside::ui {

ReadingsPlot::ReadingsPlot(Review& review) : review_(review) {
  connect(&review, &Review::changed, this, [this] { zoom({}); });
  connect(&review, &Review::pane_changed, this, &ReadingsPlot::make);
  connect(&review, &Review::added, this, [this](Pane& pane) {
    const RegionsDraft& draft = pane.readings.draft;
    connect(&draft, &RegionsDraft::changed, this, [this, &draft] {
      if (!draft.selected()) return;
      const std::string& region = draft.regions().regions.at(*draft.selected()).name;
      if (region_of(wanted_.toStdString()) != region) choose(qt_text(region) + ".max");
    });
  });
}

void ReadingsPlot::choose(const QString& name) {
  wanted_ = name;
  make();
}

void ReadingsPlot::zoom(std::optional<std::pair<double, double>> range) {
  range_ = range;
  make();
}

void ReadingsPlot::choose_name() {
  names_.clear();
  QStringList limited;
  for (const auto& pane : review_.panes()) {
    for (const ReadingInfo& reading : pane->readings.available()) names_ << qt_text(reading.name);
    for (const status::Limit& limit : pane->readings.draft.regions().limits)
      limited << qt_text(limit.reading);
  }
  names_.removeDuplicates();
  // What a limit watched is what the shot is most likely about.
  const QStringList preferred = QStringList(wanted_) + limited + names_.filter(".max") + names_;
  const auto found = std::ranges::find_if(
      preferred, [this](const QString& name) { return names_.contains(name); });
  chosen_ = found == preferred.end() ? QString() : *found;
}

void ReadingsPlot::make() {
  make_again_ = making_;
  if (making_) return;
  making_ = true;
  choose_name();
  const bool timed = review_.front() == nullptr || review_.front()->timed();
  const auto plot = std::make_shared<PlotData>(
      PlotData{.over_time = false,
               .x_unit = timed ? Unit::seconds : Unit::frames,
               .hint = "No readings yet. Draw a region to measure it over the whole shot."});
  const std::pair ends = range_.value_or(std::pair(-qInf(), qInf()));
  std::vector<Loaded> loaded;
  std::vector<std::function<void()>> steps;
  for (const auto& pane : review_.panes()) {
    const ReadingInfo* const reading = pane->readings.find(chosen_.toStdString());
    if (reading == nullptr || !pane->times() || pane->timed() != timed) continue;
    const auto known = std::ranges::find_if(loaded_, [&](const Loaded& each) {
      return each.pane == pane.get() && each.name == chosen_ &&
             each.edition == pane->readings.edition();
    });
    const auto trace = known != loaded_.end() ? known->trace : std::make_shared<Trace>();
    if (known == loaded_.end())
      steps.emplace_back([trace, read = pane->readings.reader(reading->name)] { *trace = read(); });
    const Curve curve{
        .name = pane->title() + (reading->unit.empty() ? "" : " (" + qt_text(reading->unit) + ')'),
        .colour = static_cast<int>(loaded.size())};
    loaded.push_back({pane.get(), chosen_, pane->readings.edition(), trace});
    steps.emplace_back([plot, curve, trace, times = pane->times(), ends] {
      fill_curve(plot->curves.emplace_back(curve), *times, *trace, ends.first, ends.second);
    });
    for (const status::Limit& limit : pane->readings.draft.regions().limits) {
      if (limit.reading != reading->name) continue;
      const Curve level{
          .name = "limit " + qt_text(status::format_reading(limit.value, reading->unit)),
          .colour = curve.colour,
          .weight = Curve::Weight::second,
          .x = {pane->times()->front(), pane->times()->back()},
          .y = {limit.value, limit.value}};
      steps.emplace_back([plot, level] { plot->curves.push_back(level); });
    }
  }
  if (timed) plot->markers = {{.time = 0, .tone = Tone::warning, .text = "time zero"}};
  in_background(
      this,
      [steps] {
        for (const auto& step : steps) step();
      },
      [this, plot, loaded](const QString& error) {
        making_ = false;
        loaded_ = error.isEmpty() ? loaded : std::vector<Loaded>();
        plot_ = error.isEmpty() ? std::move(*plot) : PlotData{.hint = error};
        Q_EMIT changed();
        if (make_again_) make();
      });
}

QString ReadingsPlot::value_in(const Pane& pane) const {
  const std::optional<Picture>& picture = pane.screen.preview.picture();
  for (const Loaded& each : loaded_) {
    const ReadingInfo* const reading =
        each.pane == &pane ? pane.readings.find(each.name.toStdString()) : nullptr;
    if (reading == nullptr || !picture || each.edition != pane.readings.edition()) continue;
    const std::uint64_t position = picture->frame->position;
    const bool roomy = review_.panes().size() <= 2;
    return (roomy ? each.name + ' ' : QString()) +
           qt_text(status::format_reading(
               position < each.trace->size() ? (*each.trace)[position] : NAN, reading->unit));
  }
  return {};
}

}  // namespace ringside::ui
