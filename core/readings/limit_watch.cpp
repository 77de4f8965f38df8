#include "core/readings/limit_watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace ringside::readings {

std::vector<std::string> keys_of(std::span<const status::Limit> limits) {
  std::vector<std::string> keys;
  std::map<std::string, int> alike;
  for (const status::Limit& limit : limits) {
    const std::string kind = limit.reading + (limit.above ? " above" : " below");
    keys.push_back(fmt::format("{} {}", kind, ++alike[kind]));
  }
  return keys;
}

void LimitWatch::set_limits(std::vector<status::Limit> limits) {
  const std::vector<std::string> earlier = keys_of(limits_);
  const std::vector<std::string> keys = keys_of(limits);
  LimitWatch next;
  next.limits_ = std::move(limits);
  next.in_a_row_.resize(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const bool latches = next.limits_[index].latch;
    if (latches) next.latching_ |= bit(index);
    const auto found = std::ranges::find(earlier, keys[index]);
    if (found == earlier.end()) continue;
    const auto was = static_cast<std::size_t>(found - earlier.begin());
    next.in_a_row_[index] = in_a_row_[was];
    if ((tripped_ & bit(was)) == 0) continue;
    next.tripped_ |= bit(index);
    if (latches) next.latch_at(index, limits_[was].as_tripped().value);
  }
  *this = std::move(next);
}

void LimitWatch::latch_at(std::size_t index, std::optional<double> bound) noexcept {
  tripped_ = bound ? tripped_ | bit(index) : tripped_ & ~bit(index);
  limits_[index].latched_at = bound == limits_[index].value ? std::nullopt : bound;
}

void LimitWatch::set_latched(std::span<const std::optional<double>> bounds) noexcept {
  for (std::size_t index = 0; index < limits_.size(); ++index) {
    if (limits_[index].latch) latch_at(index, bounds[index]);
  }
}

void LimitWatch::reset(std::uint64_t mask) noexcept {
  for (std::size_t index = 0; index < limits_.size(); ++index) {
    if (in_a_row_[index] == 0 && (mask & latching_ & bit(index)) != 0) latch_at(index, {});
  }
}

std::uint64_t LimitWatch::see(std::span<const double> readings) noexcept {
  const std::uint64_t before = tripped_;
  for (std::size_t index = 0; index < limits_.size(); ++index) {
    if (std::isnan(readings[index])) continue;
    if (!limits_[index].is_exceeded_by(readings[index])) {
      in_a_row_[index] = 0;
      tripped_ &= latching_ | ~bit(index);
    } else if (++in_a_row_[index] >= limits_[index].frames) {
      tripped_ |= bit(index);
    }
  }
  return tripped_ & ~before;
}

}  // namespace ringside::readings
