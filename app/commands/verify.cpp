#include <cmath>
#include <nlohmann/json.hpp>

#include "app/cli/each_camera.hpp"
#include "core/base/errors.hpp"
#include "core/base/json_output.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/recording/verdict_json.hpp"
#include "core/report/html.hpp"
#include "core/report/shot_report.hpp"

namespace ringside::cli {
namespace {

class VerifyCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("recording", folder_);
    flags.text("--report", report_);
  }

  Exit run(Invocation& invocation) override {
    if (report_) report::check_report_name(*report_);
    report::ShotPage page;
    const Exit exit = for_each_camera(
        invocation, folder_, Exit::incomplete, [&](const auto& folder, const auto& /*camera*/) {
          const recording::Reader reader(folder);
          const report::Inspection inspection =
              report::inspect(reader, {.slices = report_ ? report::report_slices : 0,
                                       .on_progress = [&](std::uint64_t done, std::uint64_t total) {
                                         invocation.progress("verifying", done, total);
                                       }});
          put_json(invocation.result(), reader, inspection);
          print(invocation, reader, inspection);
          if (report_) page.add(reader, inspection);
          return inspection.verdict.complete() ? Exit::success : Exit::incomplete;
        });
    if (report_) report::write_report(*report_, page.html(folder_));
    return exit;
  }

 private:
  static void print(Invocation& invocation, const recording::Reader& reader,
                    const report::Inspection& inspection) {
    constexpr std::size_t most_alarms = 20;
    invocation.say(inspection.verdict.describe());
    for (std::size_t i = 0; i < inspection.faults.size(); ++i) {
      const std::string line = inspection.faults[i].describe();
      invocation.say("  " + line);
      if (invocation.json() && i < most_alarms) invocation.alarm(line);
    }
    if (inspection.faults_left_out != 0) {
      invocation.say(fmt::format("  and {} more", format_count(inspection.faults_left_out)));
    }
    for (const auto& [label, value] : report::shot_facts(reader, inspection)) {
      invocation.say(fmt::format("{:<11}{}", label, value));
    }
  }

  static void put_json(nlohmann::json& json, const recording::Reader& reader,
                       const report::Inspection& inspection) {
    json.update(recording::verdict_json(inspection.verdict));
    json["shot"] = or_null(reader.manifest().shot.number);
    json["rate_hz"] = or_null(inspection.intervals.rate_hz());
    const auto jitter = inspection.intervals.jitter();
    json["jitter_ns"] = jitter ? nlohmann::json(std::llround(*jitter * 1e9)) : nullptr;
    json["clock"] = reader.time_base().clock();
    json["time_origin"] = reader.time_base().origin;
    json["time_zero_utc_ns"] = std::to_string(reader.time_base().zero_utc.count());
    json.update(inspection.readings.json());
    json["faults_left_out"] = inspection.faults_left_out;
    json["faults"] = nlohmann::json::array();
    for (const report::Fault& fault : inspection.faults) {
      nlohmann::json& entry = json["faults"].emplace_back();
      entry["kind"] = fault.kind == report::Fault::Kind::lost ? "lost" : "corrupt";
      entry["position"] = fault.position;
      entry["count"] = fault.count;
      entry["frame_id"] = or_null(fault.frame_id);
      entry["shot_time_ns"] = fault.shot_time ? nlohmann::json(fault.shot_time->count()) : nullptr;
      entry["cause"] = fault.cause;
    }
  }

  std::filesystem::path folder_;
  std::optional<std::filesystem::path> report_;
};

const bool verify_registered = register_command<VerifyCommand>("verify");

}  // namespace
}  // namespace ringside::cli
