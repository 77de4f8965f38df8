// Random programs run against the ring and against a model that is too simple to be wrong.

#include <rapidcheck.h>

#include <deque>

#include "tests/core/ring/ring_test.hpp"

namespace ringside::test {
namespace {

constexpr std::uint64_t model_arena = 4096;

/// What the producer has done, with every block that it ever made.
struct ModelRing {
  struct Span {
    std::uint64_t start, size, mark, drops_before;
    [[nodiscard]] std::uint64_t end() const { return start + ((size + 63) / 64 * 64); }
  };
  std::uint64_t slots = 0;
  std::vector<Span> blocks{};
  std::deque<Span> open{};
  std::uint64_t next_start = 0;
  std::uint64_t oldest = 0;
  std::uint64_t drops = 0;

  [[nodiscard]] std::uint64_t oldest_to_fit(const Span& claim) const {
    std::uint64_t needed = oldest;
    while (needed < blocks.size() && (blocks.size() - needed + open.size() + 1 > slots ||
                                      claim.end() - blocks[needed].start > model_arena)) {
      ++needed;
    }
    return needed;
  }
};

/// A real consumer beside the fate of each block as the model sees it.
struct ModelConsumer {
  enum class Fate : std::uint8_t { held, received, missed, skipped };
  Consumer real;
  bool holds;
  std::uint64_t first;
  std::uint64_t drops_seen;
  std::vector<Fate> fates{};
  std::vector<Batch> batches{};

  [[nodiscard]] std::uint64_t position() const { return first + fates.size(); }
  [[nodiscard]] std::uint64_t cursor() const {
    return first + static_cast<std::uint64_t>(std::ranges::find(fates, Fate::held) - fates.begin());
  }
  [[nodiscard]] Ledger ledger(std::uint64_t head) const {
    const auto count = [this](Fate fate) {
      return static_cast<std::uint64_t>(
          std::ranges::count(std::span(fates).first(cursor() - first), fate));
    };
    return {count(Fate::received), count(Fate::missed), count(Fate::skipped), head - cursor()};
  }
};

class Trial {
 public:
  Trial(std::uint64_t slots, Overflow overflow)
      : model_{.slots = slots},
        overflow_(overflow),
        producer_(Producer::create_private({.slots = slots,
                                            .max_size = 2000,
                                            .arena_size = model_arena,
                                            .overflow = overflow,
                                            .stall_timeout = forever})) {
    attach(0);
  }

  void step(std::uint32_t action, std::uint32_t number) {
    ModelConsumer& consumer = *consumers_[(number / 64) % consumers_.size()];
    if (action < 30) {
      claim(number % 3 == 0 ? number % 2001 : number % 200);
    } else if (action < 58) {
      commit(number);
    } else if (action < 62) {
      abandon(number);
    } else if (action < 65) {
      producer_.drop(DropCause::incomplete);
      ++model_.drops;
    } else if (action < 80) {
      take(consumer, 1 + (number % 4));
    } else if (action < 98) {
      release(consumer, number);
    } else {
      attach(number);
    }
    for (const auto& each : consumers_) {
      RC_ASSERT(each->real.ledger() == each->ledger(model_.blocks.size()));
    }
  }

 private:
  using Fate = ModelConsumer::Fate;

  void attach(std::uint32_t number) {
    if (consumers_.size() == 3) consumers_.erase(consumers_.begin());
    const Delivery delivery = number % 2 == 0 ? Delivery::ordered : Delivery::holding;
    consumers_.push_back(std::make_unique<ModelConsumer>(
        ModelConsumer{.real = Consumer::attach(producer_, {.delivery = delivery}),
                      .holds = delivery == Delivery::holding || overflow_ == Overflow::block,
                      .first = model_.blocks.size(),
                      .drops_seen = model_.drops}));
  }

  void claim(std::uint64_t size) {
    const ModelRing::Span span{.start = model_.next_start, .size = size, .mark = ++marks_};
    if (!model_.open.empty() && (model_.open.size() == model_.slots ||
                                 span.end() - model_.open.front().start > model_arena)) {
      RC_ASSERT_THROWS_AS((void)producer_.claim(size, at_once), Error);
      return;
    }
    const std::uint64_t needed = model_.oldest_to_fit(span);
    const bool held_up = std::ranges::any_of(
        consumers_, [&](const auto& each) { return each->holds && each->cursor() < needed; });
    auto claim = producer_.claim(size, at_once);
    RC_ASSERT(claim.status() == (held_up ? Status::full : Status::ok));
    if (held_up) return;
    fill_marked(claim->bytes(), span.mark);
    claims_.push_back(std::move(*claim));
    model_.open.push_back(span);
    model_.next_start = span.end();
    model_.oldest = needed;
  }

  void commit(std::uint32_t number) {
    if (claims_.empty()) return;
    ModelRing::Span span = model_.open.front();
    if (number % 4 == 0) claims_.front().shrink(span.size = number % (span.size + 1));
    RC_ASSERT(claims_.front().commit() == model_.blocks.size());
    span.drops_before = model_.drops;
    model_.blocks.push_back(span);
    claims_.pop_front();
    model_.open.pop_front();
    if (model_.open.empty()) model_.next_start = span.end();
  }

  void abandon(std::uint32_t number) {
    if (claims_.empty()) return;
    const auto index = static_cast<std::ptrdiff_t>(number % claims_.size());
    const std::uint64_t start = model_.open[static_cast<std::size_t>(index)].start;
    claims_.erase(claims_.begin() + index);
    model_.open.erase(model_.open.begin() + index);
    if (index == std::ssize(model_.open)) {
      model_.next_start = model_.open.empty() ? start : model_.open.back().end();
    }
  }

  void take(ModelConsumer& consumer, std::size_t most) {
    const std::uint64_t head = model_.blocks.size();
    if (consumer.position() < model_.oldest) {
      consumer.fates.resize(((model_.oldest + head) / 2) - consumer.first, Fate::missed);
    }
    auto batch = consumer.real.next_batch(most, at_once);
    RC_ASSERT(static_cast<bool>(batch) == (consumer.position() < head));
    if (!batch) return;
    const std::uint64_t drops = model_.blocks[consumer.position()].drops_before;
    RC_ASSERT(batch->gap().dropped.total() == drops - std::exchange(consumer.drops_seen, drops));
    for (const BlockView& block : batch->blocks()) {
      RC_ASSERT(block.sequence == consumer.position());
      RC_ASSERT(model_.blocks[block.sequence].drops_before == drops);
      consumer.fates.push_back(Fate::held);
    }
    consumer.batches.push_back(std::move(*batch));
  }

  void release(ModelConsumer& consumer, std::uint32_t number) const {
    if (consumer.batches.empty()) return;
    const auto batch = consumer.batches.begin() + (number % std::ssize(consumer.batches));
    const bool skipping = number % 7 == 0;
    std::size_t overwritten = 0;
    for (const BlockView& block : batch->blocks()) {
      const ModelRing::Span& span = model_.blocks[block.sequence];
      const bool intact = block.sequence >= model_.oldest;
      RC_ASSERT(!intact || (block.bytes.size() == span.size && is_marked(block.bytes, span.mark)));
      overwritten += intact ? 0 : 1;
      const Fate if_released = intact ? Fate::received : Fate::missed;
      consumer.fates[block.sequence - consumer.first] = skipping ? Fate::skipped : if_released;
    }
    if (skipping) {
      batch->skip();
    } else {
      RC_ASSERT(batch->release() == (overwritten == 0));
      RC_ASSERT(batch->overwritten() == overwritten);
    }
    consumer.batches.erase(batch);
  }

  ModelRing model_;
  Overflow overflow_;
  Producer producer_;
  std::deque<Claim> claims_;
  std::vector<std::unique_ptr<ModelConsumer>> consumers_;
  std::uint64_t marks_ = 0;
};

TEST(Properties, TheRingDoesWhatTheModelDoes) {
  if (::getpagesize() != model_arena) GTEST_SKIP() << "the model's arena is one 4 KiB page";
  // RC_PARAMS in the environment chooses another seed or more trials.
  ::setenv("RC_PARAMS", "seed=1 max_success=150 max_size=600", 0);
  EXPECT_TRUE(rc::check([] {
    const auto any_below = [](std::uint32_t end) {
      return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint32_t>(0, end));
    };
    Trial trial(2 + *any_below(12), static_cast<Overflow>(*any_below(2)));
    for (const auto step : *rc::gen::container<std::vector<std::uint32_t>>(any_below(1U << 30U))) {
      trial.step(step % 100, step / 100);
    }
  }));
}

}  // namespace
}  // namespace ringside::test
