#pragma once

#include "ui/rings/models/ring_status.hpp"
#include "ui/shared/models/table_model.hpp"

namespace ringside::ui {

class RegionsDraft;

/// A row for each region, in the draft's order, with its readings and the state of its limits.
class ReadingsTable : public TableModel {
 public:
  ReadingsTable()
      : TableModel(
            {{"Region", false, "Select one to name it or give it a limit"},
             {"Reading", true,
              "Of the newest frame: the one that has a limit, or else the maximum"},
             {"Limit", false, "It is ok only while sync watches it in frames that are coming"}}) {}

  void show(const RegionsDraft& draft, const RingStatus& ring);

  [[nodiscard]] int rows() const override { return static_cast<int>(rows_.size()); }
  [[nodiscard]] Cell cell(int row, int column) const override { return rows_.at(row).at(column); }
  /// "inner 812 K", for the picture.
  [[nodiscard]] QString label(int row) const {
    return (cell(row, 0).text + ' ' + cell(row, 1).text).trimmed();
  }
  [[nodiscard]] bool tripped(int row) const { return cell(row, 2).tone == Tone::alarm; }

 private:
  std::vector<std::array<Cell, 3>> rows_;
};

}  // namespace ringside::ui
