#include "app/commands/archive_job.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/consumers/archiver.hpp"
#include "core/os/errors.hpp"
#include "core/os/text.hpp"
#include "core/os/units.hpp"
#include "core/ring/name.hpp"

namespace ringside::cli {
namespace {

constexpr std::size_t max_listed_recordings = 10'000;

void put_result(nlohmann::json& json, const consumers::ArchiveResult& result) {
  const recording::Verdict verdict = result.verdict.value_or(recording::Verdict{});
  json["folder"] = result.verdict ? nlohmann::json(result.folder.string()) : nullptr;
  json["shot"] = result.shot ? nlohmann::json(*result.shot) : nullptr;
  json["written"] = verdict.frames;
  json["missed"] = result.missed;
  json["dropped"] = result.dropped;
  json["corrupt"] = verdict.corrupt;
  json["bytes"] = result.bytes;
  json["seconds"] = to_seconds(result.elapsed);
  json["end"] = to_string(result.end);
  json["complete"] = verdict.complete();
  json["verdict"] = result.verdict ? verdict.describe() : "no recording";
}

}  // namespace

void declare_rings(Flags& flags, std::vector<std::string>& rings) {
  rings = {default_ring};
  flags.value("--ring", "A[,B...]", "The rings (main)", [&rings](const std::string& names) {
    rings.clear();
    for (std::size_t from = 0; from <= names.size();) {
      const std::size_t to = std::min(names.find(',', from), names.size());
      const std::string name = names.substr(from, to - from);
      ring::check_name(name);
      if (std::ranges::find(rings, name) == rings.end()) rings.push_back(name);
      from = to + 1;
    }
  });
}

void for_every_ring(Invocation& invocation, const std::vector<std::string>& rings,
                    const std::function<void(const std::string& ring)>& action) {
  std::exception_ptr first_error;
  invocation.result()["rings"] = nlohmann::json::array();
  for (const std::string& ring : rings) {
    try {
      action(ring);
    } catch (const Error& error) {
      if (first_error) invocation.warn(error.what());
      if (!first_error) first_error = std::current_exception();
    }
  }
  if (first_error) std::rethrow_exception(first_error);
}

void declare_annotation(Flags& flags, recording::Annotation& annotation) {
  flags.values("--meta", "KEY=VALUE", "A fact about the shot; may be repeated",
               [&annotation](const std::string& text) {
                 const std::size_t sign = text.find('=');
                 if (sign == 0 || sign == std::string::npos) {
                   throw bad_input("{} has no key and value: write KEY=VALUE", in_quotes(text));
                 }
                 annotation.metadata[text.substr(0, sign)] = text.substr(sign + 1);
               });
  flags.values("--note", "TEXT", "A note on the shot; may be repeated",
               [&annotation](const std::string& text) {
                 if (!text.empty()) annotation.notes.push_back(recording::note_of_now(text));
               });
  flags.value(
      "--t0-offset", "T", "Time zero is this long after the trigger; may be negative",
      [&annotation](const std::string& text) { annotation.t0_offset = parse_duration(text); });
}

void RecordingFlags::declare(Flags& flags, const std::string& out_help) {
  flags.text("--out", "DIR", out_help, out);
  flags.required("--out");
  flags.count("--shot", "The shot's number", options.shot.number, 0, 999'999'999'999'999);
  declare_annotation(flags, annotation);
  flags.value("--compress", "none|lz4", "Lossless compression (none)",
              [this](const std::string& text) {
                if (text != "none" && text != "lz4") {
                  throw bad_input("{} is not a compression: use none or lz4", in_quotes(text));
                }
                options.writer.compress = text == "lz4";
              });
  flags.size("--reserve", "Stop when the disk has only this left (1GiB; 2% of a small disk)",
             options.reserve);
}

consumers::ArchiveOptions RecordingFlags::options_for(Invocation& invocation) const {
  consumers::ArchiveOptions whole = options;
  whole.shot.metadata = annotation.metadata;
  whole.shot.notes = annotation.notes;
  whole.shot.t0_offset = annotation.t0_offset.value_or(Duration{});
  whole.on_event = [&invocation](const ring::Event& event) {
    if (event.severity == ring::Severity::info) invocation.note(event.text);
    if (event.severity == ring::Severity::warning) invocation.warn(event.text);
    if (event.severity == ring::Severity::alarm) invocation.alarm(event.text);
  };
  return whole;
}

ArchiveTally::ArchiveTally(Invocation& invocation) : invocation_(invocation) {
  put_result(invocation_.result(), total_);
  invocation_.result()["end"] = to_string(End::failed);
  invocation_.result()["recordings"] = nlohmann::json::array();
}

nlohmann::json ArchiveTally::add(const consumers::ArchiveResult& result) {
  if (!result.verdict) return {};
  const recording::Verdict& verdict = *result.verdict;
  const std::string line = fmt::format("{}: {}", result.folder.string(), verdict.describe());
  invocation_.say(line);
  if (invocation_.json() && !verdict.complete() && !result.error) invocation_.alarm(line);

  const consumers::ArchiveResult earlier = std::exchange(total_, result);
  total_.missed += earlier.missed;
  total_.dropped += earlier.dropped;
  total_.bytes += earlier.bytes;
  total_.elapsed += earlier.elapsed;
  complete_ = complete_ && verdict.complete();

  nlohmann::json own = nlohmann::json::object();
  put_result(own, result);
  nlohmann::json& json = invocation_.result();
  const auto written = json["written"].get<std::uint64_t>() + verdict.frames;
  const auto corrupt = json["corrupt"].get<std::uint64_t>() + verdict.corrupt;
  put_result(json, total_);
  json["written"] = written;
  json["corrupt"] = corrupt;
  json["complete"] = complete_;
  if (++recordings_ <= max_listed_recordings) json["recordings"].push_back(own);
  return own;
}

Exit ArchiveTally::conclude(End end) {
  invocation_.result()["end"] = to_string(end);
  if (total_.error) throw Error(*total_.error);
  const bool ended_well = end == End::finished || end == End::stopped;
  return complete_ && ended_well ? Exit::success : Exit::incomplete;
}

void ArchiveJob::declare(Flags& flags, const std::string& out_help) {
  consumers::ArchiveOptions& options = recording.options;
  recording.declare(flags, out_help);
  flags.count("--frames", "Stop after this many frames", options.frames, 1);
  flags.duration("--duration", "Stop this long after the first frame", options.duration);
  flags.duration("--pre", "Wait for a trigger, and record this long before it", pre);
  flags.duration("--post", "Wait for a trigger, and record this long after it", options.post);
  flags.values("--trigger", "WHAT",
               "Also fire on first-frame, alarm[:KIND], or a condition such as 'max>200@X,Y,W,H'",
               [&options](const std::string& text) {
                 options.sources.add(text);
                 options.triggered = true;
               });
  flags.count("--expect-frames", "A shot with fewer frames is incomplete", options.expected_frames,
              1);
  flags.duration("--timeout", "Wait this long for them, from the trigger (until none comes for 5s)",
                 options.timeout);
  hooks.declare(flags, "Run this after each recording, with its folder");
}

void ArchiveJob::check() {
  consumers::ArchiveOptions& options = recording.options;
  options.triggered = options.triggered || pre || options.post || rearm;
  options.pre = pre.value_or(Duration{});
  options.every = consumer.options.every;
  if (pre && !options.post && !options.frames && !options.duration && !options.expected_frames) {
    options.post = Duration{};
  }
  if (options.duration == Duration::zero()) {
    throw bad_input("--duration 0 would record nothing: give a time, or leave it out");
  }
  if (options.timeout && !options.expected_frames) {
    throw bad_input("--timeout is for --expect-frames: give both, or use --duration");
  }
  if (options.frames && options.frames < options.expected_frames) {
    throw bad_input("--frames would stop short of --expect-frames: leave --frames out");
  }
  if (options.triggered && consumer.options.delivery == Delivery::latest) {
    throw bad_input("--delivery latest would skip a shot's frames: use ordered or holding");
  }
  if (options.triggered && (consumer.options.max_lag != 0 || !consumer.options.group.empty())) {
    throw bad_input("--max-lag and --share would leave out a shot's frames: arm without them");
  }
}

Exit ArchiveJob::run(Invocation& invocation, recording::Folder first,
                     const std::function<recording::Folder()>& next) const {
  Hooks programs(hooks, invocation);
  const auto raise = [&](const std::string& text) {
    programs.alarm(
        alarm_json(consumer.ring, {.kind = consumers::archive_event_kind, .text = text}));
  };
  consumers::ArchiveOptions options = recording.options_for(invocation);
  options.listening_since = Clock::now();
  options.on_event = [&, show = options.on_event](const ring::Event& event) {
    show(event);
    if (event.severity == ring::Severity::alarm) raise(event.text);
  };

  ArchiveTally tally(invocation);
  std::optional<recording::Folder> folder(std::move(first));
  bool recorded = false;
  const End end = consumer.for_each_run(invocation, [&](FrameConsumer& frames) {
    consumers::Archiver archiver(frames, options);
    while (true) {
      if (!folder) folder.emplace(next());
      const consumers::ArchiveResult result = archiver.record(std::move(*folder));
      folder.reset();
      if (!result.verdict) return result.end;
      recorded = true;
      programs.done(result.folder.string(), tally.add(result));
      if (!result.verdict->complete()) raise(result.verdict->describe());
      if (result.error) throw Error(*result.error);
      if (!rearm || result.verdict->cut_short || !archiver.can_go_on()) return result.end;
    }
  });
  if (!recorded && options.triggered && !rearm && end != End::stopped) {
    invocation.alarm("the run ended before a trigger came, so nothing was recorded");
    static_cast<void>(tally.conclude(end));
    return Exit::incomplete;
  }
  return tally.conclude(end);
}

}  // namespace ringside::cli
