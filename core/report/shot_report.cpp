#include "core/report/shot_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/table.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/frame/stream.hpp"
#include "core/recording/utc.hpp"
#include "core/report/html.hpp"
#include "core/report/svg_plot.hpp"
#include "core/report/thumbnail.hpp"

namespace ringside::report {
namespace {

constexpr std::size_t max_report_rows = 2000;

constexpr std::string_view report_style = R"(
:root { color-scheme: light dark; --ink: #1c2026; --dim: #5c6570; --line: #dde1e6; --paper: #fff;
        --good: #0b6b4f; --bad: #b3350d; --curve: #0072b2; --gap: #f8e3db; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6e9ed; --dim: #9aa3ae; --line: #363c45; --paper: #16191d;
          --good: #4fd1a5; --bad: #ff9266; --curve: #56b4e9; --gap: #40291f; } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
       max-width: 900px; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.7em; margin: 0 0 .4em; } h2 { font-size: 1.15em; margin: 1.6em 0 .4em; }
.verdict { font-size: 1.25em; font-weight: 600; border-left: 6px solid; padding: .4em .7em;
           margin: 0 0 1.2em; }
.good { color: var(--good); } .bad { color: var(--bad); }
.summary { display: flex; flex-wrap: wrap; gap: 1.5em; align-items: flex-start; }
.summary table { flex: 1 1 420px; width: auto; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .25em 1em .25em 0;
         border-bottom: 1px solid var(--line); }
td { white-space: pre-wrap; } td:last-child { overflow-wrap: anywhere; }
th, figcaption, .aside { color: var(--dim); font-weight: normal; }
figure { margin: 0; width: 300px; } figcaption, .aside { font-size: .9em; }
img { display: block; width: 300px; max-height: 400px; object-fit: contain;
      image-rendering: pixelated; }
svg text { fill: var(--dim); font-size: 12px; } svg .title { fill: var(--ink); font-size: 13px; }
.grid { stroke: var(--line); } .zero { stroke: var(--ink); stroke-dasharray: 4 3; }
.curve { fill: none; stroke: var(--curve); stroke-width: 1.3; }
.band { fill: var(--curve); opacity: .25; } .fault { fill: var(--bad); }
.limit { stroke: var(--bad); stroke-dasharray: 8 4; }
.gap { fill: var(--gap); }
)";

std::string html_table(std::string_view title, const TableRow& heads,
                       const std::vector<TableRow>& rows, std::uint64_t total) {
  if (rows.empty()) return {};
  std::string html = fmt::format("<h2>{}</h2>\n<table><tr>", title);
  for (const std::string& head : heads) html += "<th>" + head + "</th>";
  for (const TableRow& row : std::span(rows).first(std::min(rows.size(), max_report_rows))) {
    html += "</tr>\n<tr>";
    for (const std::string& cell : row) html += "<td>" + as_html(cell) + "</td>";
  }
  html += "</tr></table>\n";
  if (total <= max_report_rows) return html;
  return html + fmt::format("<p class=\"aside\">And {} more.</p>\n",
                            format_count(total - max_report_rows));
}

std::string fault_table(const Inspection& inspection) {
  std::vector<TableRow> rows;
  for (const Fault& fault : inspection.faults) {
    if (rows.size() == max_report_rows) break;
    rows.push_back(
        {fault.kind == Fault::Kind::lost ? "lost" : "corrupt", format_count(fault.count),
         std::to_string(fault.position), fault.frame_id ? std::to_string(*fault.frame_id) : "",
         fault.shot_time ? format_duration(*fault.shot_time) : "", std::string(fault.meaning)});
  }
  return html_table("Lost and corrupt frames",
                    {"Fault", "Frames", "Position", "First id", "Shot time", "Cause"}, rows,
                    inspection.faults.size() + inspection.faults_left_out);
}

std::string event_table(const recording::Reader& reader) {
  std::vector<std::pair<std::uint64_t, TableRow>> events;
  const auto add = [&](std::uint64_t frame, const char* kind, const std::string& text) {
    const auto record = reader.frames(frame, 1);
    const bool timed = !record.empty() && record.front().known;
    events.push_back({frame,
                      {kind, std::to_string(frame),
                       timed ? format_duration(record.front().shot_time) : "", text}});
  };
  for (const auto& trigger : reader.triggers()) add(trigger.frame, "trigger", trigger.source);
  for (const auto& setting : reader.settings()) add(setting.frame, "setting", setting.text);
  for (const auto& note : reader.messages()) {
    add(note.frame, note.alarm ? "alarm" : "message", note.text);
  }
  std::ranges::sort(events);
  std::vector<TableRow> rows;
  rows.reserve(events.size());
  for (auto& event : events) rows.push_back(std::move(event.second));
  return html_table("Events", {"Event", "Position", "That frame's shot time", "What"}, rows,
                    rows.size());
}

std::string report_picture(const recording::Reader& reader) {
  const std::uint64_t count = reader.frame_count();
  if (count == 0) return {};
  const std::uint64_t wanted =
      reader.triggers().empty() ? count / 2 : std::min(reader.triggers().front().frame, count - 1);
  std::vector<std::byte> pixels(reader.manifest().stream.image.size());
  for (const recording::FrameRecord& frame : reader.frames(wanted, 100)) {
    if (reader.read(frame, pixels) != recording::Integrity::intact) continue;
    const FrameView picture = picture_in(reader.manifest().stream, pixels);
    return fmt::format(
        "<figure><img alt=\"Frame {0}\" src=\"{1}\"><figcaption>Position {0}, at {2}; contrast "
        "stretched</figcaption></figure>\n",
        frame.index, thumbnail_address(picture.image, picture.pixels, 600),
        format_duration(frame.shot_time));
  }
  return {};
}

/// Those with limits come first. `like` has the times and the faults.
std::string reading_plots(const recording::ReadingsSummary& readings, const Plot& like) {
  constexpr std::size_t most_plots = 48;
  std::vector<Plot> plots;
  for (const auto& [reading, whole, slices] : readings.columns) {
    Plot plot{
        .quantity = as_html(fmt::format("{}{}: mean and range", reading.name,
                                        reading.unit.empty() ? "" : " (" + reading.unit + ")")),
        .faults = like.faults,
        .begin = like.begin,
        .end = like.end};
    for (const auto& slice : slices) {
      if (slice.count == 0) continue;
      plot.points.push_back(
          {slice.shot_time, slice.sum / static_cast<double>(slice.count), slice.min, slice.max});
    }
    for (const auto& in_force : readings.in_force) {
      for (const status::Limit& limit : in_force.set.limits) {
        if (limit.reading == reading.name) plot.limits.push_back(limit.value);
      }
    }
    if (!plot.points.empty()) plots.push_back(std::move(plot));
  }
  std::ranges::stable_partition(plots, [](const Plot& plot) { return !plot.limits.empty(); });
  std::string svg;
  for (const Plot& plot : std::span(plots).first(std::min(plots.size(), most_plots))) {
    svg += to_svg(plot);
  }
  return svg;
}

std::string report_plots(const Inspection& inspection) {
  Plot brightness{.quantity = "Mean pixel value",
                  .begin = to_seconds(inspection.first_time.value_or(Duration{})),
                  .end = to_seconds(inspection.last_time.value_or(Duration{}))};
  for (const Fault& fault : inspection.faults) {
    if (!fault.shot_time) continue;
    const double time = to_seconds(*fault.shot_time);
    brightness.faults.push_back({time, time + to_seconds(fault.length)});
  }
  const bool slow = inspection.intervals.mean >= 1e-3;
  const double unit = slow ? 1e3 : 1e6;
  Plot intervals = brightness;
  intervals.quantity =
      fmt::format("Interval between frames ({}): mean and range", slow ? "ms" : "µs");
  for (const Slice& slice : inspection.slices) {
    if (const auto value = slice.brightness) {
      brightness.points.push_back({slice.shot_time, *value, *value, *value});
    }
    if (const Intervals& spread = slice.intervals; spread.count != 0) {
      intervals.points.push_back(
          {slice.shot_time, spread.mean * unit, spread.shortest * unit, spread.longest * unit});
    }
  }
  if (intervals.points.empty()) return {};
  return "<h2>Over time</h2>\n" + to_svg(intervals) + to_svg(brightness) +
         reading_plots(inspection.readings, brightness) +
         "<p class=\"aside\">The dashed line is time zero. Triangles mark lost and corrupt frames, "
         "and gaps are shaded."
         "</p>\n";
}

}  // namespace

std::vector<std::pair<std::string, std::string>> shot_facts(const recording::Reader& reader,
                                                            const Inspection& inspection) {
  const recording::Manifest& manifest = reader.manifest();
  const StreamInfo& stream = manifest.stream;
  std::vector<std::pair<std::string, std::string>> facts;
  if (manifest.shot.number) facts.emplace_back("shot", std::to_string(*manifest.shot.number));
  facts.emplace_back("frames", fmt::format("{}, {} on the disk", frame::describe_frames(stream),
                                           format_size(reader.disk_bytes())));
  if (!stream.source.empty()) facts.emplace_back("source", stream.source);
  if (!stream.profile.empty()) facts.emplace_back("profile", stream.profile);
  facts.emplace_back("measured", inspection.describe_timing());
  facts.emplace_back("time zero", recording::format_utc(reader.time_base().zero_utc));
  if (inspection.first_time && inspection.last_time) {
    facts.emplace_back(
        "shot time",
        fmt::format("{} to {} ({})", format_duration(*inspection.first_time),
                    format_duration(*inspection.last_time), reader.time_base().describe()));
  }
  std::ranges::move(inspection.readings.facts(), std::back_inserter(facts));
  for (const auto& [name, value] : manifest.settings)
    facts.emplace_back("camera", name + "=" + value);
  for (const auto& [key, value] : manifest.shot.metadata)
    facts.emplace_back("meta", key + "=" + value);
  for (const recording::Note& note : manifest.shot.notes) facts.emplace_back("note", note.text);
  return facts;
}

void ShotPage::add(const recording::Reader& reader, const Inspection& inspection) {
  std::string facts;
  for (const auto& [label, value] : shot_facts(reader, inspection)) {
    facts += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", label, as_html(value));
  }
  sections_.push_back(
      {{reader.folder(), reader.manifest().ring, reader.manifest().shot.number, inspection.verdict},
       fmt::format("<div class=\"summary\"><table>\n{}</table>\n{}</div>\n{}{}{}", facts,
                   report_picture(reader), report_plots(inspection), fault_table(inspection),
                   event_table(reader))});
}

std::string ShotPage::html(const std::filesystem::path& folder) const {
  const auto banner = [](bool complete, const std::string& verdict) {
    return fmt::format("<p class=\"verdict {}\">{} {}</p>\n", complete ? "good" : "bad",
                       complete ? "✓" : "✗", as_html(verdict));
  };
  std::error_code error;
  const auto cameras = std::filesystem::is_directory(folder, error)
                           ? recording::cameras_of_shot(folder)
                           : std::vector<std::filesystem::path>{};
  std::vector<recording::ShotPart> parts;
  std::string body;
  for (const std::filesystem::path& camera : cameras) {
    const auto found =
        std::ranges::find(sections_, camera, [](const Section& each) { return each.part.folder; });
    const auto& part = parts.emplace_back(
        found != sections_.end() ? found->part : recording::ShotPart::absent(camera));
    body += fmt::format("<h1>{}</h1>\n{}{}", as_html(camera.filename().native()),
                        banner(part.verdict.complete(), part.verdict.describe()),
                        found != sections_.end() ? found->html : "");
  }
  if (cameras.empty()) {
    parts.push_back(sections_.at(0).part);
    body = sections_.front().html;
  }
  std::string name =
      std::filesystem::canonical(cameras.empty() ? parts.front().folder : folder, error)
          .filename()
          .string();
  if (!sections_.empty()) {
    if (const auto& number = sections_.front().part.shot)
      name = fmt::format("Shot {} ({})", *number, name);
  }
  return fmt::format(
      R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1>
{2}{3}</body></html>
)",
      as_html(name), report_style,
      banner(recording::is_complete(parts), recording::describe_shot(parts)), body);
}

}  // namespace ringside::report
