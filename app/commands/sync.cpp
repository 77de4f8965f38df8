#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/common_flags.hpp"
#include "app/commands/hooks.hpp"
#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/measure/regions_file.hpp"
#include "core/status/ledger_output.hpp"
#include "core/sync/measuring.hpp"
#include "core/sync/sync_runs.hpp"

namespace ringside::cli {
namespace {

class SyncCommand : public Command {
 public:
  void declare(Flags& flags) override {
    consumer_.options.name = "sync";
    consumer_.options.wait = Wait::adaptive;
    consumer_.declare(flags);
    flags.duration("--deadline", options_.deadline);
    declare_interval(flags, "--silence", options_.silence);
    declare_interval(flags, "--period", options_.period);
    flags.duration("--tolerance", options_.tolerance);
    flags.value("--alarm-if", [this](const std::string& text) {
      options_.conditions.push_back(readings::ImageCondition::parse(text));
    });
    flags.value("--regions", [this](const std::string& file) {
      // In full, since whoever reads the name in the ring or in a recording is in another folder.
      measuring_options_.load_regions = [path =
                                             std::filesystem::absolute(file).lexically_normal()] {
        return measure::load_regions(path);
      };
    });
    flags.value("--send", [this](const std::string& text) {
      if (measuring_options_.send.emplace_back(os::Address::resolve(text, 0)).port != 0) return;
      throw bad_input("{} has no port: give HOST:PORT, such as 127.0.0.1:7470", in_quotes(text));
    });
    flags.toggle("--watch", watch_);
    declare_interval(flags, "--heartbeat", heartbeat_);
    hooks_.declare(flags);
  }

  Exit run(Invocation& invocation) override {
    Hooks hooks(hooks_, invocation);
    listen(invocation, hooks);
    begin_measuring(invocation);
    const sync::SyncRuns& runs = runs_.emplace(options_);
    fill_result(invocation.result(), runs.total());
    const auto check = [&](FrameConsumer& frames) {
      const sync::SyncReport report = runs_->check(frames);
      fill_result(invocation.result(), runs.total());
      nlohmann::json own = nlohmann::json::object();
      fill_result(own, report);
      hooks.done(std::string(to_string(report.end)), own);
      return report.end;
    };
    const auto count_missed = [&](std::uint64_t count, const std::string& sentence) {
      runs_->tell_of_missed_runs(count, sentence);
      fill_result(invocation.result(), runs.total());
    };
    consumer_.for_each_run(invocation, check, {.on_missed = count_missed, .between_runs = [this] {
                                                 runs_->watch_silence();
                                               }});
    fill_result(invocation.result(), runs.total());
    summarise(invocation, runs.total());
    return runs.flawless() ? Exit::success : Exit::incomplete;
  }

 private:
  static void declare_interval(Flags& flags, std::string_view name,
                               std::optional<Duration>& target) {
    flags.value(name, [&target](const std::string& text) {
      target = parse_time_span(text);
      if (target == Duration::zero()) throw bad_input("0 is too short: give a time, such as 100ms");
    });
  }

  void begin_measuring(Invocation& invocation) {
    if (!measuring_options_.load_regions && measuring_options_.send.empty()) return;
    measuring_options_.fit_regions = measure::with_files_calibration;
    measuring_options_.ring = consumer_.ring;
    measuring_options_.consumer = consumer_.options;
    measuring_options_.on_note = [&invocation](const ring::Event& note) {
      if (note.severity == ring::Severity::info) return invocation.note(note.text);
      invocation.warn(note.text);
    };
    options_.measuring = &measuring_.emplace(measuring_options_);
  }

  void listen(Invocation& invocation, Hooks& hooks) {
    const bool streams = watch_ || heartbeat_;
    options_.on_alarm = [&, streams](const ring::Event& alarm) {
      const nlohmann::json json = alarm_json(consumer_.ring, alarm);
      hooks.alarm(json);
      invocation.alarm(alarm.text);
      if (streams && invocation.json()) invocation.print_json_line(json);
    };
    if (!streams) return;
    options_.heartbeat = heartbeat_.value_or(options_.heartbeat);
    options_.on_heartbeat = [&](const sync::SyncReport& report) {
      nlohmann::json json = {{"type", "heartbeat"}, {"ring", consumer_.ring}};
      fill_result(json, report);
      json["utc_ns"] = utc_ns_of(Clock::now());
      if (invocation.json()) invocation.print_json_line(json);
      invocation.say(counts_in_words(report));
    };
  }

  void fill_result(nlohmann::json& result, const sync::SyncReport& report) const {
    result.update(status::ledger_json(report.ledger,
                                      {{"dropped", report.dropped.total()},
                                       {"dropped_by_cause", status::drops_json(report.dropped)},
                                       {"corrupt", report.corrupt},
                                       {"disordered", report.disordered},
                                       {"late", report.late},
                                       {"silences", report.silences},
                                       {"irregular", report.irregular},
                                       {"crossings", report.crossings},
                                       {"latency_ns", status::latency_json(report.latency)},
                                       {"time_went_back", report.time_went_back},
                                       {"runs", runs_->runs()},
                                       {"missed_runs", runs_->missed_runs()},
                                       {"end", to_string(report.end)}}));
    if (!measuring_) return;
    result.update({{"trips", measuring_->trips()},
                   {"tripped", measuring_->tripped()},
                   {"datagrams", measuring_->datagrams().sent},
                   {"unsent", measuring_->datagrams().refused}});
  }

  static std::string counts_in_words(const sync::SyncReport& report) {
    return fmt::format(
        "{}: received {}, missed {}, skipped {}, dropped {}, corrupt {}, out of order {}, late {}",
        to_string(report.end), format_count(report.ledger.received),
        format_count(report.ledger.missed), format_count(report.ledger.skipped),
        status::drops_in_words(report.dropped), format_count(report.corrupt),
        format_count(report.disordered), format_count(report.late));
  }

  static void summarise(Invocation& invocation, const sync::SyncReport& total) {
    invocation.say(counts_in_words(total));
    invocation.say(fmt::format(
        "latency: p50 {}, p99 {}, p99.9 {}, max {}", format_duration(total.latency.quantile(0.5)),
        format_duration(total.latency.quantile(0.99)),
        format_duration(total.latency.quantile(0.999)), format_duration(total.latency.max)));
  }

  ConsumerFlags consumer_;
  sync::SyncOptions options_;
  HookFlags hooks_;
  bool watch_ = false;
  std::optional<Duration> heartbeat_;
  sync::MeasuringOptions measuring_options_;
  std::optional<sync::Measuring> measuring_;
  std::optional<sync::SyncRuns> runs_;
};

const bool sync_registered = register_command<SyncCommand>("sync");

}  // namespace
}  // namespace ringside::cli
