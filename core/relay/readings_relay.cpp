#include "core/relay/readings_relay.hpp"

namespace ringside::relay {

ReadingsRelay::ReadingsRelay(const ring::Observer& upstream, const Producer& downstream,
                             std::string prefix, Hearer on_alarm)
    : run_id_(upstream.info().run_id),
      tables_(upstream),
      repeater_(downstream, std::move(prefix), std::move(on_alarm)) {
  look();
}

void ReadingsRelay::published(std::uint64_t upstream, const FrameStamp& stamp) {
  repeater_.published(upstream, stamp);
  copy();
}

bool ReadingsRelay::look() {
  tables_.refresh();
  return copy();
}

bool ReadingsRelay::copy() {
  const bool done = tables_.have_passed(repeater_.end());
  for (status::ReadingTable& each : tables_) {
    if (!repeater_.columns_of(each.number)) repeater_.describe(each.number, each.set);
    const std::uint64_t passed = each.table.passed();
    each.follow(repeater_.end(), [&](const ring::RowKey& key, std::span<const double> values) {
      repeater_.add(each.number, key.sequence, key.marks, values);
    });
    repeater_.update(each.number, each.has_more(), passed, each.table.header().marks.load());
  }
  return done;
}

bool ReadingsRelay::is_done() {
  if (!patience_ends_) patience_ends_ = Clock::now() + status::patience_for_readings;
  return look() || Clock::now() >= *patience_ends_;
}

}  // namespace ringside::relay
