#include "core/relay/readings_repeater.hpp"

#include <algorithm>

#include "core/ring/access.hpp"
#include "core/status/recent_sequences.hpp"

namespace ringside::relay {
namespace {

constexpr Duration table_retry_interval = std::chrono::milliseconds(250);

}  // namespace

ReadingsRepeater::ReadingsRepeater(const Producer& downstream, std::string prefix, Hearer on_alarm)
    : ring_(ring::observer_of(downstream)),
      prefix_(std::move(prefix)),
      on_alarm_(std::move(on_alarm)) {}

void ReadingsRepeater::published(std::uint64_t upstream, const FrameStamp& stamp) {
  passed_.push_back({upstream, {ring_.head() - 1, stamp.id, stamp.host_time}});
  if (passed_.size() > status::readings_horizon(ring_.info())) passed_.pop_front();
}

std::uint64_t ReadingsRepeater::end() const noexcept {
  return passed_.empty() ? 0 : passed_.back().upstream + 1;
}

std::optional<std::size_t> ReadingsRepeater::columns_of(std::uint64_t table) const {
  const auto copy = copies_.find(table);
  return copy == copies_.end() ? std::nullopt : std::optional(copy->second.set.readings.size());
}

void ReadingsRepeater::describe(std::uint64_t table, status::ReadingSet set) {
  for (ReadingInfo& reading : set.readings) reading.name.insert(0, prefix_);
  for (status::Limit& limit : set.limits) limit.reading.insert(0, prefix_);
  if (!copies_.contains(table)) copies_[table].set = std::move(set);
}

bool ReadingsRepeater::open(Copy& copy) {
  if (copy.table) return true;
  // Frames wait while this does, so it waits for the lock only once.
  if (copy.next_try) {
    if (Clock::now() < *copy.next_try) return false;
    copy.next_try = Clock::now() + table_retry_interval;
    if (ring::Table::is_being_claimed(ring_)) return false;
  }
  try {
    copy.table.emplace(ring_, ring::producer_id, copy.set);
    copy.next_try.reset();
  } catch (const Error& error) {  // The frames matter more.
    if (!std::exchange(copy.next_try, Clock::now() + table_retry_interval))
      tell(on_alarm_, error.what());
  }
  return copy.table.has_value();
}

void ReadingsRepeater::add(std::uint64_t table, std::uint64_t upstream, std::uint64_t tripped,
                           std::span<const double> values) {
  Copy& copy = copies_.at(table);
  const auto found = std::ranges::lower_bound(passed_, upstream, {}, &Passed::upstream);
  if (upstream < copy.next || found == passed_.end() || found->upstream != upstream) return;
  copy.next = upstream + 1;
  ring::RowKey key = found->key;
  key.marks = tripped;
  if (open(copy)) (*copy.table)->append(key, values);
}

void ReadingsRepeater::update(std::uint64_t table, bool live, std::uint64_t passed,
                              std::uint64_t tripped) {
  Copy& copy = copies_.at(table);
  if (!live) return copy.table.reset();
  if (!open(copy)) return;
  copy.next = std::max(copy.next, std::min(passed, end()));
  const auto awaited = std::ranges::lower_bound(passed_, passed, {}, &Passed::upstream);
  (*copy.table)->pass(awaited == passed_.end() ? ring_.head() : awaited->key.sequence);
  (*copy.table)->header().marks.store(tripped, std::memory_order_relaxed);
}

void ReadingsRepeater::suspend() {
  for (auto& [number, copy] : copies_) copy.table.reset();
}

std::uint64_t ReadingsRepeater::first_awaited() const noexcept {
  std::uint64_t first = end();
  for (const auto& [number, copy] : copies_) first = std::min(first, copy.next);
  return passed_.empty() ? UINT64_MAX : std::max(first, passed_.front().upstream);
}

}  // namespace ringside::relay
