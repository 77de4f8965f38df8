#include "core/shot/readings_copier.hpp"

namespace ringside::shot {

ReadingsCopier::ReadingsCopier(const ring::Observer& ring, std::uint64_t first)
    : tables_(ring), kept_(ring.info()) {
  tables_.start_at(first);
}

std::uint32_t ReadingsCopier::set_of(const status::ReadingTable& table,
                                     recording::PendingReadings& out) {
  const auto [set, is_new] = sets_.try_emplace(table.number);
  if (is_new) set->second = out.add_set(table.set);
  return set->second;
}

bool ReadingsCopier::copy(recording::PendingReadings& out, bool look_around) {
  if (look_around) tables_.refresh();
  const bool done = tables_.have_passed(kept_.end());  // Asked first, so that its rows are seen.
  for (status::ReadingTable& table : tables_) {
    // One that lives but gives nothing is stored too, so that its readings show as missing.
    if (table.live && kept_.end() != 0) static_cast<void>(set_of(table, out));
    // A sync that was stopped has closed its table. One that died has left frames unwatched.
    if (look_around && !table.live && table.table.owner() && !table.set.regions_file.empty())
      out.expect(table.set);
    table.follow(kept_.end(), [&](const ring::RowKey& key, std::span<const double> values) {
      if (!kept_.contains(key.sequence)) return;
      out.add_row(set_of(table, out), key.sequence, key.marks, values);
    });
  }
  return done;
}

}  // namespace ringside::shot
