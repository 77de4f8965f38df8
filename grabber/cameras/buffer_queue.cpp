#include "grabber/cameras/buffer_queue.hpp"

#include <algorithm>
#include <memory>

#include "core/base/errors.hpp"
#include "core/base/units.hpp"
#include "core/frame/slots.hpp"
#include "core/os/mapping.hpp"

namespace ringside::grabber {
namespace {

constexpr std::uint64_t most_scratch_bytes = std::uint64_t{256} << 20U;
/// How long a buffer that came early waits for those before it.
constexpr Duration longest_hold = std::chrono::milliseconds(500);

constexpr std::uint64_t whole_pages(std::uint64_t bytes) noexcept {
  return os::round_up(bytes, driver_alignment);
}

}  // namespace

std::size_t queue_depth(const CameraFacts& facts, double rate_hz) noexcept {
  const std::size_t depth = frame::driver_queue(rate_hz / facts.frames_per_buffer);
  return std::max(facts.least_buffers, std::min({depth, most_scratch_bytes / facts.buffer_bytes,
                                                 facts.most_buffers / 2}));
}

BufferQueue::BufferQueue(Camera& camera, Run& run, CameraLedger& ledger, std::size_t depth,
                         std::byte* first_block)
    : camera_(camera), run_(run), ledger_(ledger), depth_(depth) {
  try {
    start(first_block);
  } catch (...) {
    camera_.release_buffers();
    throw;
  }
}

BufferQueue::~BufferQueue() { camera_.release_buffers(); }

void BufferQueue::start(std::byte* first_block) {
  const CameraFacts& facts = camera_.facts();
  // The other half of the ring is for the consumers.
  const std::size_t lendable = run_.ring().capacity / 2;
  if (facts.frames_per_buffer > 1) {
    fall_back("each of the driver's buffers holds several");
  } else if (facts.needs_decoding()) {
    fall_back(
        fmt::format("{} is converted to {}", facts.wire->name, to_string(facts.image.format)));
  } else if (run_.ring().capacity > facts.most_buffers) {
    fall_back(
        fmt::format("it has more than the {} slots that [gentl] most_buffers lets a driver map",
                    format_count(facts.most_buffers)));
  } else if (lendable < facts.least_buffers) {
    fall_back(fmt::format("the ring has fewer than {} slots", 2 * facts.least_buffers));
  } else {
    depth_ = std::min(depth_, lendable);
  }
  announce_scratch();
  if (copy_reason_.empty()) announce_ring(first_block);
  run_.progress().claimed = copy_reason_.empty() ? depth_ : 0;
  refill();
  camera_.start();
}

void BufferQueue::announce_scratch() {
  const std::uint64_t step = whole_pages(camera_.facts().buffer_bytes);
  std::size_t room = (depth_ * step) + driver_alignment;
  scratch_.resize(room);
  void* first = scratch_.data();
  std::align(driver_alignment, depth_ * step, first, room);
  for (std::size_t index = 0; index < depth_; ++index) {
    std::byte* buffer = static_cast<std::byte*>(first) + (index * step);
    idle_scratch_.push_back(camera_.provide(buffer));
  }
}

void BufferQueue::announce_ring(std::byte* first_block) {
  const std::uint64_t step = whole_pages(run_.ring().max_size);
  if (first_block == nullptr || run_.ring().arena_size % step != 0) {
    fall_back("the ring's blocks have no fixed places");
    return;
  }
  try {
    for (std::uint64_t at = 0; at < run_.ring().arena_size; at += step) {
      camera_.announce(first_block + at);
    }
  } catch (const Error& refusal) {
    fall_back(fmt::format("the driver refuses the ring's memory ({})", refusal.what()));
  }
}

void BufferQueue::fall_back(std::string reason) {
  if (!copy_reason_.empty()) return;
  copy_reason_ = std::move(reason);
  run_.report(ring::Severity::warning, "copy",
              fmt::format("frames are copied into the ring, because {}", copy_reason_));
}

void BufferQueue::claim_for_scratch() {
  while (copy_reason_.empty() && claims_ < queued_.size()) {
    auto claim = run_.claim(Duration::zero());
    if (!claim) return;
    queued_[claims_++].claim = std::move(*claim);
  }
}

bool BufferQueue::queue_block() {
  if (!copy_reason_.empty() || claims_ < queued_.size()) return false;
  auto claim = run_.claim(Duration::zero());
  if (!claim) return false;
  std::byte* memory = claim->pixels().data();
  try {
    camera_.queue(memory);
  } catch (const Error& refusal) {
    fall_back(fmt::format("the driver refuses the ring's memory ({})", refusal.what()));
    return false;
  }
  queued_.push_back({memory, false, std::move(*claim)});
  ++claims_;
  return true;
}

void BufferQueue::refill() {
  claim_for_scratch();
  // Going hungry makes a driver that picks its buffers freely return the last blocks of the ring.
  if (claims_ != 0 && held_.size() >= depth_) return;
  while (queued_.size() < depth_) {
    if (queue_block()) continue;
    camera_.queue(idle_scratch_.back());
    queued_.push_back({idle_scratch_.back(), true});
    idle_scratch_.pop_back();
  }
}

void BufferQueue::receive(const FilledBuffer& buffer, Clock::time_point now) {
  claim_for_scratch();
  const auto found = std::ranges::find(queued_, buffer.memory, &Queued::memory);
  if (found == queued_.end()) throw failure("the driver returned a buffer that it was not given");
  if (found != queued_.begin()) {
    reordering_ = true;
    fall_back("the driver completes its buffers out of order");
  }
  Queued entry = std::move(*found);
  queued_.erase(found);
  if (entry.is_scratch) idle_scratch_.push_back(entry.memory);
  if (entry.claim) --claims_;

  if (!reordering_ && (entry.claim || copy_reason_.empty())) {
    ledger_.take(buffer, entry.claim ? &*entry.claim : nullptr, now);
  } else if (!reordering_ || (claims_ == 0 && !entry.claim && held_.empty() && buffer.id &&
                              ledger_.ids().is_next(*buffer.id))) {
    ledger_.take_by_copy(buffer, now);
  } else {
    held_.push_back({buffer, {buffer.memory, buffer.memory + camera_.facts().buffer_bytes}, now});
  }
}

void BufferQueue::release_held(Clock::time_point now) {
  const IdTracker& ids = ledger_.ids();
  const auto lead = [&ids](const Held& held) -> std::uint64_t {
    if (!held.buffer.fault.empty() || !held.buffer.id) return 0;
    return ids.lead_of(*held.buffer.id).value_or(*held.buffer.id);
  };
  while (claims_ == 0 && !held_.empty()) {
    const auto next = std::ranges::min_element(held_, {}, lead);
    const bool in_turn = lead(*next) == 0 || ids.is_next(next->buffer.id.value_or(0));
    if (!in_turn && held_.size() < depth_ && now - held_.front().arrived < longest_hold) return;
    next->buffer.memory = next->bytes.data();
    // Host times must not run backwards once the frames are in order.
    ledger_.take_by_copy(next->buffer, held_.front().arrived);
    held_.erase(next);
  }
}

bool BufferQueue::pump(Duration timeout) {
  const std::optional<FilledBuffer> buffer = camera_.wait(timeout);
  const Clock::time_point now = Clock::now();
  if (buffer) receive(*buffer, now);
  release_held(now);
  refill();
  return buffer.has_value();
}

void BufferQueue::drain() {
  if (!camera_.facts().shows_partial_buffers) return;
  camera_.flush();
  while (!queued_.empty()) {
    const std::optional<FilledBuffer> buffer = camera_.wait(Duration::zero());
    if (!buffer) return;
    receive(*buffer, Clock::now());
  }
}

void BufferQueue::close() {
  camera_.release_buffers();
  queued_.clear();
  claims_ = 0;
  release_held(Clock::now() + longest_hold);
}

}  // namespace ringside::grabber
