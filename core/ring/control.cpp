#include "core/ring/control.hpp"

#include <algorithm>
#include <map>
#include <thread>

#include "core/os/errors.hpp"
#include "core/os/liveness.hpp"
#include "core/os/scheduling.hpp"
#include "core/os/units.hpp"
#include "core/ring/region.hpp"
#include "core/ring/stamped.hpp"

namespace ringside::ring {

bool request_stop(const Observer& ring, ParticipantId participant) {
  if (!ring.is_present(participant)) return false;
  const Region& region = *ring.region();
  const auto asked =
      change_state(region.seat(participant.place), participant.incarnation,
                   [](SeatState state) { return state.with(SeatState::stop_requested); });
  region.control().blocks_published.wake();
  region.control().room_made.wake();
  return asked.has_value();
}

void post_trigger(const Observer& ring, const Trigger& trigger) {
  layout::ControlPart& control = ring.region()->control();
  const std::uint64_t number = control.triggers_posted.fetch_add(1);
  layout::TriggerEntry& entry = control.triggers[number % control.triggers.size()];
  write_stamped(entry.stamp, number + 1, [&] {
    poke(entry.sequence, trigger.sequence);
    poke(entry.time_ns, to_word(trigger.time));
    entry.source.store(trigger.source);
  });
}

TriggerReader::TriggerReader(Observer ring)
    : ring_(std::move(ring)), seen_(ring_.region()->control().triggers.size()) {}

std::vector<Trigger> TriggerReader::poll() {
  // Every entry is looked at, so that a sender that died halfway hides nobody's trigger.
  std::map<std::uint64_t, Trigger> fresh;
  for (std::size_t index = 0; index < seen_.size(); ++index) {
    const layout::TriggerEntry& entry = ring_.region()->control().triggers[index];
    const std::uint64_t stamp = peek(entry.stamp);
    Trigger trigger;
    const auto read = [&] {
      trigger = {.sequence = peek(entry.sequence),
                 .time = to_time(peek(entry.time_ns)),
                 .source = entry.source.load()};
    };
    if (stamp == 0 || stamp == seen_[index] || !read_stamped(entry.stamp, stamp, read)) continue;
    seen_[index] = stamp;
    fresh.emplace(stamp, std::move(trigger));
  }
  std::vector<Trigger> triggers;
  triggers.reserve(fresh.size());
  for (auto& [stamp, trigger] : fresh) triggers.push_back(std::move(trigger));
  return triggers;
}

Reply ask_producer(const Observer& ring, std::string_view request, Duration timeout) {
  const Region& region = *ring.region();
  layout::ControlPart& control = region.control();
  if (request.size() > decltype(control.request.text)::capacity) {
    throw bad_input("a request of {} is too long: send it in parts", format_size(request.size()));
  }
  const Clock::time_point deadline = os::deadline_after(timeout, Clock::now());
  const auto wait_until = [&](auto condition) {
    while (!condition()) {
      if (region.probe_end() != End::running || Clock::now() >= deadline) return condition();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
  };

  const os::ByteLock turn(region.file());
  if (wait_until([&] { return turn.try_lock(layout::mailbox_lock_byte); })) {
    const std::uint64_t number = control.requests_made.fetch_add(1) + 1;
    write_stamped(control.request.stamp, number, [&] { control.request.text.store(request); });
    Reply reply;
    const auto read = [&] { reply = {peek(control.reply.ok) != 0, control.reply.text.load()}; };
    if (wait_until([&] { return read_stamped(control.reply.stamp, number, read); })) return reply;
    // Withdrawn, so that it is not carried out long after the sender was told that it failed.
    poke(control.request.stamp, 0);
  }
  throw failure("the producer of ring {} did not answer: check with `ringside status` that it runs",
                in_quotes(ring.info().name));
}

Mailbox::Mailbox(Observer ring) noexcept : ring_(std::move(ring)) {}

std::optional<std::string> Mailbox::take() {
  const layout::Letter& request = ring_.region()->control().request;
  const std::uint64_t number = peek(request.stamp);
  if (number == 0 || number == taken_) return {};
  std::string text;
  if (!read_stamped(request.stamp, number, [&] { text = request.text.load(); })) return {};
  taken_ = number;
  return text;
}

void Mailbox::reply(const Reply& reply) noexcept {
  layout::Letter& letter = ring_.region()->control().reply;
  write_stamped(letter.stamp, taken_, [&] {
    poke(letter.ok, reply.ok ? 1 : 0);
    letter.text.store(reply.text);
  });
}

}  // namespace ringside::ring
