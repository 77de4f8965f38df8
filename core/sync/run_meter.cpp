#include "core/sync/run_meter.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"

namespace ringside::sync {

RunMeter::RunMeter(const readings::Regions& regions, const StreamInfo& stream,
                   const ring::Observer& ring, ring::ParticipantId owner, bool strict)
    : ring_(ring),
      owner_(owner),
      meter_(regions, stream),
      set_(meter_.set()),
      values_(set_.readings.size()),
      limited_(set_.limits.size()) {
  set_.measurer = status::measurer_name(ring, owner);
  for (const status::Limit& limit : set_.limits) {
    own_columns_.push_back(set_.column_of(limit.reading));
    if (!own_columns_.back() && !others_) others_.emplace(ring);
  }
  look_around();
  if (others_ && strict) await_others(regions);
  table_ = std::make_unique<status::OwnTable>(ring, owner, set_);
}

void RunMeter::restate(const std::vector<status::Limit>& limits) {
  if (limits == set_.limits) return;
  status::ReadingSet set = set_;
  set.limits = limits;
  auto next = std::make_unique<status::OwnTable>(ring_, owner_, set);
  (*next)->pass(table()->passed());
  (*next)->header().reloads_asked.store(table()->header().reloads_asked.load());
  set_ = std::move(set);
  table_ = std::move(next);
}

void RunMeter::await_others(const readings::Regions& regions) {
  const Clock::time_point deadline = Clock::now() + status::patience_for_readings;
  for (std::size_t index = 0; index < set_.limits.size(); ++index) {
    status::Limit& limit = set_.limits[index];
    const auto has_it = [&](const status::ReadingTable& each) {
      const auto column = each.set.column_of(limit.reading);
      if (column) limit.unit = each.set.readings[*column].unit;
      return column.has_value();
    };
    while (!own_columns_[index] && std::ranges::none_of(*others_, has_it)) {
      if (Clock::now() > deadline) {
        throw bad_input(
            "{}: there is no reading {}: name one of a region's, or start its measurer first",
            regions.limits[index].place, in_quotes(limit.reading));
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      look_around();
    }
  }
}

void RunMeter::look_around() {
  if (others_) others_->refresh();
}

double RunMeter::others_value(const std::string& reading, std::uint64_t sequence,
                              Clock::time_point deadline) const {
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(20))) {
    bool may_come = false;
    for (const status::ReadingTable& each : *others_) {
      const std::optional<std::size_t> column = each.set.column_of(reading);
      if (!column) continue;
      may_come = may_come || (each.live && each.table.passed() <= sequence);
      double value = NAN;
      const auto key = each.table.read(each.table.first_since(sequence), {&value, 1}, *column);
      if (key && key->sequence == sequence) return value;
    }
    if (!may_come || Clock::now() >= deadline) return NAN;
  }
}

std::span<const double> RunMeter::limited(std::uint64_t sequence, Clock::time_point deadline) {
  for (std::size_t index = 0; index < limited_.size(); ++index) {
    const std::optional<std::size_t> column = own_columns_[index];
    limited_[index] =
        column ? values_[*column] : others_value(set_.limits[index].reading, sequence, deadline);
  }
  return limited_;
}

}  // namespace ringside::sync
