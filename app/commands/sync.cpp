#include "core/consumers/sync.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/common_flags.hpp"
#include "app/cli/ledger_output.hpp"
#include "core/os/units.hpp"

namespace ringside::cli {
namespace {

class SyncCommand : public Command {
 public:
  void declare(Flags& flags) override {
    consumer_.options.name = "sync";
    consumer_.options.wait = Wait::adaptive;
    consumer_.declare(flags);
    flags.duration("--deadline", "From a frame's commit to the end of its check (one frame period)",
                   options_.deadline);
    flags.example("sync --ring main --deadline 669us");
  }

  Exit run(Invocation& invocation) override {
    options_.on_alarm = [&invocation](const ring::Event& alarm) { invocation.alarm(alarm.text); };
    bool flawless = true;
    total_.end = End::stopped;
    fill_result(invocation.result());
    consumer_.for_each_run(invocation, [&](FrameConsumer& frames) {
      const consumers::SyncReport report = consumers::Sync(frames, options_).run();
      flawless = flawless && report.flawless();
      add(report);
      fill_result(invocation.result());
      return report.end;
    });
    summarise(invocation);
    return flawless ? Exit::success : Exit::incomplete;
  }

 private:
  void add(const consumers::SyncReport& run) {
    total_.ledger.received += run.ledger.received;
    total_.ledger.missed += run.ledger.missed;
    total_.ledger.skipped += run.ledger.skipped;
    total_.ledger.pending += run.ledger.pending;
    total_.dropped += run.dropped;
    total_.corrupt += run.corrupt;
    total_.disordered += run.disordered;
    total_.late += run.late;
    total_.latency += run.latency;
    total_.end = run.end;
    ++runs_;
  }

  void fill_result(nlohmann::json& result) const {
    result.update({{"received", total_.ledger.received},
                   {"missed", total_.ledger.missed},
                   {"skipped", total_.ledger.skipped},
                   {"pending", total_.ledger.pending},
                   {"dropped", total_.dropped.total()},
                   {"dropped_by_cause", drops_json(total_.dropped)},
                   {"corrupt", total_.corrupt},
                   {"disordered", total_.disordered},
                   {"late", total_.late},
                   {"latency_ns", latency_json(total_.latency)},
                   {"runs", runs_},
                   {"end", to_string(total_.end)}});
  }

  void summarise(Invocation& invocation) const {
    invocation.say(fmt::format(
        "{}: received {}, missed {}, skipped {}, dropped {}, corrupt {}, out of order {}, late {}",
        to_string(total_.end), format_count(total_.ledger.received),
        format_count(total_.ledger.missed), format_count(total_.ledger.skipped),
        drops_in_words(total_.dropped), format_count(total_.corrupt),
        format_count(total_.disordered), format_count(total_.late)));
    invocation.say(fmt::format(
        "latency: p50 {}, p99 {}, p99.9 {}, max {}", format_duration(total_.latency.quantile(0.5)),
        format_duration(total_.latency.quantile(0.99)),
        format_duration(total_.latency.quantile(0.999)), format_duration(total_.latency.max)));
  }

  ConsumerFlags consumer_;
  consumers::SyncOptions options_;
  consumers::SyncReport total_;
  std::uint64_t runs_ = 0;
};

const bool sync_registered = register_command<SyncCommand>("sync");

}  // namespace
}  // namespace ringside::cli
