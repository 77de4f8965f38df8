#include <set>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/ring/access.hpp"
#include "core/status/alarms.hpp"
#include "core/status/reading_tables.hpp"

namespace ringside {
namespace {

status::ReadingSet checked_set(std::string measurer, std::vector<ReadingInfo> readings) {
  if (readings.size() > status::most_readings) {
    throw bad_input("{} readings are too many: publish at most {}", readings.size(),
                    status::most_readings);
  }
  std::set<std::string_view> names;
  for (const ReadingInfo& reading : readings) {
    status::check_reading_name(reading.name);
    if (!names.insert(reading.name).second) {
      throw bad_input("two readings are called {}: rename one", in_quotes(reading.name));
    }
    if (reading.unit.size() > status::longest_unit) {
      throw bad_input("the unit of {} is too long: keep it to {} bytes", in_quotes(reading.name),
                      status::longest_unit);
    }
  }
  return {.measurer = std::move(measurer), .readings = std::move(readings)};
}

Clock::time_point time_or_now(const FrameStamp& stamp) {
  return stamp.host_time == Clock::time_point{} ? Clock::now() : stamp.host_time;
}

}  // namespace

struct Measurer::State {
  State(const ring::Observer& ring, const ring::Reporter& reporter,
        std::vector<ReadingInfo> readings)
      : columns(readings.size()), alarms(ring, reporter, {}) {
    // Nobody should wait for the rows of one that only raises alarms.
    if (readings.empty()) return;
    table.emplace(ring, reporter.id(),
                  checked_set(status::measurer_name(ring, reporter.id()), std::move(readings)));
  }

  std::size_t columns;
  std::optional<status::OwnTable> table;
  status::Alarms alarms;
  bool alarmed = false;
};

Measurer Measurer::create(const Consumer& consumer, std::vector<ReadingInfo> readings) {
  return Measurer(std::make_unique<State>(ring::observer_of(consumer), ring::reporter_of(consumer),
                                          std::move(readings)));
}

Measurer Measurer::create(const Producer& producer, std::vector<ReadingInfo> readings) {
  return Measurer(std::make_unique<State>(ring::observer_of(producer), ring::reporter_of(producer),
                                          std::move(readings)));
}

Measurer::Measurer(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Measurer::Measurer(Measurer&&) noexcept = default;
Measurer& Measurer::operator=(Measurer&&) noexcept = default;
Measurer::~Measurer() = default;

void Measurer::publish(std::uint64_t sequence, const FrameStamp& stamp,
                       std::span<const double> values) {
  if (values.size() != state_->columns) {
    throw bad_input("there are {} values for {} readings: give one for each, and NaN for none",
                    values.size(), state_->columns);
  }
  if (state_->table) (*state_->table)->append({sequence, stamp.id, time_or_now(stamp)}, values);
  if (state_->alarmed) state_->alarms.sum_up(Clock::now());
}

void Measurer::alarm(std::uint64_t sequence, const FrameStamp& stamp, std::string_view kind,
                     std::string_view sentence) {
  if (kind.empty() || kind.size() > 23) {
    throw bad_input("{} cannot be an alarm's kind: use 1 to 23 bytes", in_quotes(kind));
  }
  state_->alarmed = true;
  state_->alarms.sum_up(Clock::now());
  state_->alarms.raise(kind, {sequence, stamp.id, time_or_now(stamp)}, sentence);
}

}  // namespace ringside
