#include "core/consumers/sync.hpp"

#include <fmt/format.h>

#include <array>

#include "core/os/units.hpp"
#include "core/ring/access.hpp"

namespace ringside::consumers {
namespace {

constexpr Duration housekeeping_interval = std::chrono::milliseconds(250);

Duration frame_period_of(const StreamInfo& stream) {
  return stream.rate_hz > 0 ? from_seconds(1 / stream.rate_hz) : forever;
}

}  // namespace

bool SyncReport::flawless() const noexcept {
  return ledger.missed == 0 && dropped.total() == 0 && corrupt == 0 && disordered == 0 &&
         (end == End::finished || end == End::stopped);
}

Sync::Sync(FrameConsumer& frames, SyncOptions options)
    : frames_(frames),
      options_(std::move(options)),
      deadline_(options_.deadline.value_or(frame_period_of(frames.stream()))),
      reporter_(ring::reporter_of(frames.ring())) {}

template <class Words>
void Sync::raise(std::string_view kind, std::uint64_t sequence,
                 std::optional<std::uint64_t> frame_id, Words words) {
  if (!limiter_.admit(kind, Clock::now())) return;
  tell({.severity = ring::Severity::alarm,
        .kind = std::string(kind),
        .text = words(),
        .sequence = sequence,
        .frame_id = frame_id,
        .time = Clock::now()});
}

void Sync::tell(const ring::Event& alarm) {
  reporter_.log(alarm);
  if (options_.on_alarm) options_.on_alarm(alarm);
}

SyncReport Sync::run() {
  Consumer& consumer = frames_.ring();
  keep_house(Clock::now());
  for (;;) {
    auto frame = frames_.next(housekeeping_interval);
    if (frame) {
      check(*frame);
    } else if (frame.status() == Status::timeout) {
      keep_house(Clock::now());
    } else {
      break;
    }
  }
  const std::uint64_t head = ring::observer_of(consumer).head();
  report_gap(consumer.final_gap(), head);
  report_.end = consumer.end() == End::running ? End::stopped : consumer.end();
  if (report_.end == End::failed || report_.end == End::producer_lost) {
    raise("end", head, {}, [this] {
      return report_.end == End::failed ? "the source failed" : "the producer died";
    });
  }
  keep_house(Clock::time_point::max() - housekeeping_interval);
  report_.ledger = consumer.ledger();
  report_.dropped = consumer.dropped();
  report_.latency = ring::latency_of(consumer);
  return report_;
}

void Sync::check(Frame& frame) {
  const std::uint64_t sequence = frame.sequence();
  const Gap gap = frame.gap();
  const std::optional<FrameView> view = frame.view();
  const bool sound = view && view->checksum_matches();
  // A frame that was overwritten while it was read says nothing about the source.
  const bool intact = frame.release();
  const Clock::time_point now = Clock::now();

  if (gap) report_gap(gap, sequence);
  if (now >= next_housekeeping_) keep_house(now);
  if (!intact) {
    report_gap({.missed = 1}, sequence + 1);
    return;
  }
  const auto id = view ? std::optional(view->stamp.id) : std::nullopt;
  if (!sound) {
    ++report_.corrupt;
    raise("corrupt", sequence, id, [&] {
      return id ? fmt::format("frame {} is corrupt: its pixels do not match its checksum", *id)
                : fmt::format("the frame at sequence {} is corrupt: it has no header", sequence);
    });
  }
  if (!id) return;
  check_order(sequence, *id);
  if (const Duration taken = now - frame.published(); taken > deadline_) {
    ++report_.late;
    raise("late", sequence, id, [&] {
      return fmt::format("frame {} was checked after {}, past its deadline of {}", *id,
                         format_duration(taken), format_duration(deadline_));
    });
  }
}

void Sync::check_order(std::uint64_t sequence, std::uint64_t id) {
  const std::uint64_t step = frames_.stream().id_step;
  if (step == 0) return;
  const std::uint64_t offset = id - (step * (sequence + drops_so_far_));
  const std::uint64_t usual = std::exchange(id_offset_, offset).value_or(offset);
  if (offset == usual) return;
  ++report_.disordered;
  raise("order", sequence, id, [&] {
    return fmt::format("frame {} came where frame {} was due", id, id - offset + usual);
  });
}

void Sync::report_gap(const Gap& gap, std::uint64_t sequence) {
  drops_so_far_ += gap.dropped.total();
  if (gap.missed != 0) {
    raise("missed", sequence, {}, [&] {
      return fmt::format("{} missed before sequence {}: the ring lapped this consumer",
                         format_count(gap.missed), sequence);
    });
  }
  for (std::size_t cause = 0; cause < Drops::max_causes; ++cause) {
    if (gap.dropped.by_cause[cause] == 0) continue;
    raise("dropped", sequence, {}, [&] {
      return fmt::format("{} dropped at the source before sequence {}: {}",
                         format_count(gap.dropped.by_cause[cause]), sequence,
                         to_string(static_cast<DropCause>(cause)));
    });
  }
}

void Sync::keep_house(Clock::time_point now) {
  next_housekeeping_ = now + housekeeping_interval;
  if (frames_.ring().demoted() && !std::exchange(told_of_demotion_, true)) {
    raise("demoted", ring::observer_of(frames_.ring()).head(), {},
          [] { return "this consumer stalled, and the producer no longer waits for it"; });
  }
  while (const auto summary = limiter_.take_summary(now)) tell(*summary);

  // Formatted in place: the steady state allocates nothing.
  std::array<char, 160> status{};
  const fmt::format_int deadline(deadline_.count());
  const auto written = fmt::format_to_n(
      status.data(), status.size(),
      R"({{"role":"sync","deadline_ns":{},"corrupt":{},"disordered":{},"late":{}}})",
      deadline_ == forever ? "null" : deadline.c_str(), report_.corrupt, report_.disordered,
      report_.late);
  reporter_.set_status({status.data(), written.out});
}

}  // namespace ringside::consumers
