#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/command.hpp"
#include "app/commands/shot_plan_flags.hpp"
#include "core/base/json_output.hpp"
#include "core/base/table.hpp"
#include "core/doctor/camera_links.hpp"
#include "core/doctor/machine.hpp"
#include "core/site/health.hpp"

namespace ringside::cli {
namespace {

std::vector<doctor::Finding> readiness_of(const site::Site& site) {
  const auto has_ring = [](const site::Camera& each) {
    return ring::Observer::find(each.name).has_value();
  };
  if (std::ranges::none_of(site.cameras, has_ring))
    return {{"processes", true, "the site is not up, so only its plan is judged"}};
  std::vector<doctor::Finding> findings;
  for (const site::Trouble& trouble : site::Health::of(site).troubles) {
    using enum site::Trouble::Kind;
    if (trouble.kind != missing && trouble.kind != silent && trouble.kind != bridge) continue;
    findings.push_back(
        {trouble.ring + ": processes", false, trouble.text,
         "`ringside up` starts what is missing, and `health` tells when all is well"});
  }
  if (findings.empty()) findings.push_back({"processes", true, "all are running"});
  return findings;
}

class DoctorCommand : public Command {
 public:
  void declare(Flags& flags) override {
    shot_.declare(flags);
    flags.parsed("--site", site_, site::Site::load);
  }

  Exit run(Invocation& invocation) override {
    if (site_) return judge_site(invocation, *site_);
    if (shot_.given()) return judge_shot(invocation);
    std::vector<doctor::Finding> findings = doctor::check_machine();
    for (auto& finding : doctor::check_camera_links()) findings.push_back(std::move(finding));
    show(invocation, findings, "LOOK");
    // Advice about the machine is no failure.
    return Exit::success;
  }

 private:
  Exit judge_shot(Invocation& invocation) const {
    const doctor::ShotPlan plan = shot_.plan();
    const doctor::Resources resources =
        doctor::measure_resources(shot_.out.value_or("."), {shot_.ring});
    const doctor::GoNoGo answer = doctor::judge_shot(plan, resources);
    nlohmann::json& json = invocation.result();
    json["go"] = answer.go();
    json["slots"] = plan.slots;
    json["suggested_slots"] = or_null(answer.suggested_slots);
    json["flush_seconds"] = answer.flush_seconds;
    json["data_rate"] = answer.data_rate;
    json["disk_rate"] = resources.disk_rate;
    json["compression_ratio"] = or_null(plan.compression_ratio);
    invocation.say(answer.go() ? "GO" : "NO-GO");
    show(invocation, answer.checks, "NO");
    return answer.go() ? Exit::success : Exit::incomplete;
  }

  Exit judge_site(Invocation& invocation, const site::Site& site) const {
    std::vector<doctor::ShotPlan> plans;
    plans.reserve(site.cameras.size());
    for (const site::Camera& camera : site.cameras)
      plans.push_back(shot_.for_camera(site, camera).plan());
    const std::vector<std::string> names = site.camera_names();
    const doctor::Resources resources =
        doctor::measure_resources(shot_.out.value_or(site.its_shots().folder), names);
    doctor::GoNoGo answer = doctor::judge_shots(names, plans, resources);
    std::ranges::move(readiness_of(site), std::back_inserter(answer.checks));
    invocation.result().update({{"go", answer.go()},
                                {"flush_seconds", answer.flush_seconds},
                                {"data_rate", answer.data_rate},
                                {"disk_rate", resources.disk_rate}});
    invocation.say(answer.go() ? "GO" : "NO-GO");
    show(invocation, answer.checks, "NO");
    return answer.go() ? Exit::success : Exit::incomplete;
  }

  static void show(Invocation& invocation, const std::vector<doctor::Finding>& findings,
                   const char* not_ok) {
    std::vector<TableRow> rows;
    for (const doctor::Finding& finding : findings) {
      invocation.result()["checks"].push_back({{"name", finding.name},
                                               {"ok", finding.ok},
                                               {"text", finding.text},
                                               {"remedy", finding.remedy}});
      rows.push_back({finding.ok ? "ok" : not_ok, finding.name, finding.text});
      if (!finding.remedy.empty()) rows.push_back({"", "", finding.remedy});
    }
    for (const std::string& line : align_table(rows, 3)) invocation.say(line);
  }

  ShotPlanFlags shot_;
  std::optional<site::Site> site_;
};

const bool doctor_registered = register_command<DoctorCommand>("doctor");

}  // namespace
}  // namespace ringside::cli
