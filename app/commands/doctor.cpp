#include <nlohmann/json.hpp>

#include "app/cli/command.hpp"
#include "app/cli/table.hpp"
#include "core/diagnostics/camera_links.hpp"
#include "core/diagnostics/machine.hpp"

namespace ringside::cli {
namespace {

class DoctorCommand : public Command {
 public:
  void declare(Flags& flags) override { flags.example("doctor"); }

  Exit run(Invocation& invocation) override {
    std::vector<diagnostics::Finding> findings = diagnostics::check_machine();
    for (auto& finding : diagnostics::check_camera_links()) findings.push_back(std::move(finding));
    show(invocation, findings);
    // Advice about the machine is no failure.
    return Exit::success;
  }

 private:
  static void show(Invocation& invocation, const std::vector<diagnostics::Finding>& findings) {
    std::vector<TableRow> rows;
    for (const diagnostics::Finding& finding : findings) {
      invocation.result()["checks"].push_back({{"name", finding.name},
                                               {"ok", finding.ok},
                                               {"text", finding.text},
                                               {"remedy", finding.remedy}});
      rows.push_back({finding.ok ? "ok" : "LOOK", finding.name, finding.text});
      if (!finding.remedy.empty()) rows.push_back({"", "", finding.remedy});
    }
    for (const std::string& line : align_table(rows, 3)) invocation.say(line);
  }
};

const bool doctor_registered = register_command<DoctorCommand>("doctor");

}  // namespace
}  // namespace ringside::cli
