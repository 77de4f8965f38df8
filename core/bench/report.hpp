#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/bench/experiment.hpp"

namespace ringside::bench {

struct Report {
  std::string machine;
  std::string method;  ///< How many runs, and how long each was.
  std::vector<Findings> experiments{};
};

/// The processor, its cores, the memory and the kernel, in a line.
[[nodiscard]] std::string describe_machine();
[[nodiscard]] std::string describe_method(const RunOptions& options);

/// Headings, then a row for each case that ran: medians, and the range of the first column.
[[nodiscard]] std::vector<std::vector<std::string>> table_of(const Findings& findings);
/// A line for each skipped case and each target.
[[nodiscard]] std::vector<std::string> remarks_on(const Findings& findings);

[[nodiscard]] nlohmann::json to_json(const Report& report);
/// A page that loads nothing else.
[[nodiscard]] std::string to_html(const Report& report);

}  // namespace ringside::bench
