#include "tests/chaos/actors.hpp"

#include <random>
#include <thread>

#include "core/frame/pattern.hpp"
#include "core/ring/access.hpp"

namespace ringside::chaos {
namespace {

/// The source tags each block with its own count of blocks published, the frame's id, and a coin.
enum Tag : std::uint8_t { published_tag, id_tag, coin_tag };

/// A consumer's own books.
class Sink {
 public:
  Sink(Consumer& consumer, const SinkPlan& plan, Survivor<SinkTally>& tally, GroupTally& group)
      : consumer_(consumer),
        options_(plan.options),
        in_order_(options_.group.empty() && !options_.urgent_first),
        pattern_(plan.image),
        shared_(tally),
        group_(group) {}

  void take(Batch& batch) {
    const Gap gap = batch.gap();
    told_missed_ += gap.missed;
    told_dropped_ += gap.dropped.total();
    const std::vector<BlockView> blocks(batch.blocks().begin(), batch.blocks().end());
    std::vector<bool> is_pattern;
    for (const BlockView& block : blocks) {
      const std::size_t size = pattern_.image().size();
      is_pattern.push_back(block.bytes.size() >= size &&
                           pattern_.matches(block.tags[id_tag], block.bytes.first(size)));
      if (auto* work = work_on(block)) work->begun = true;
    }
    own_.in_hand += blocks.size();
    shared_.store(own_);

    static_cast<void>(batch.release());
    told_missed_ += batch.overwritten();
    for (std::size_t index = batch.overwritten(); index < blocks.size(); ++index) {
      require(is_pattern[index], "a frame that was released intact is the pattern");
      accept(blocks[index]);
    }
    check_ledger();
  }

  void finish() {
    told_missed_ += consumer_.final_gap().missed;
    in_order_ = true;  // At the end the cursor has passed everything.
    check_ledger();
    require(consumer_.ledger().pending == 0, "at the end nothing is pending");
  }

 private:
  [[nodiscard]] GroupTally::Work* work_on(const BlockView& block) const {
    const bool counted = !options_.group.empty() && block.sequence < group_.blocks.size();
    return counted ? &group_.blocks[block.sequence] : nullptr;
  }

  void accept(const BlockView& block) {
    const std::uint64_t id = block.tags[id_tag];
    const std::uint64_t published_before = block.tags[published_tag];
    require(block.sequence == published_before, "sequences count the frames published");
    require(published_before % options_.every == 0 &&
                options_.tags[coin_tag].value_or(block.tags[coin_tag]) == block.tags[coin_tag],
            "only the frames asked for come");
    ++received_;
    if (auto* work = work_on(block)) require(++work->releases == 1, "one worker does a block");
    if (!in_order_) return;
    require(!last_id_ || id > *last_id_, "frames come in order");
    // Every id was either published or dropped.
    const std::uint64_t untold_drops = id - published_before - told_dropped_;
    require(untold_drops == drops_before_joining_.value_or(untold_drops),
            "drops are told exactly, at their position");
    drops_before_joining_ = untold_drops;
    last_id_ = id;
  }

  void check_ledger() {
    const Ledger ledger = consumer_.ledger();
    // Out of order, a block can be released long before the cursor passes it.
    require(in_order_ ? ledger.received == received_ : ledger.received <= received_,
            "received is what was released intact");
    require(!in_order_ || ledger.missed == told_missed_, "missed is what it was told");
    const bool plain = options_.every == 1 && options_.delivery != Delivery::latest &&
                       !options_.tags[coin_tag] && options_.max_lag == 0 &&
                       options_.after.empty() && options_.group.empty();
    require(!plain || ledger.skipped == 0, "nothing is skipped unasked");
    // Blocks from before a holder joined are not held, and there is at most a ring of those.
    if (plain && options_.delivery == Delivery::holding && !consumer_.demoted() &&
        ledger.received > ring::observer_of(consumer_).info().slots) {
      require(ledger.missed == missed_at_start_.value_or(ledger.missed), "a holder misses nothing");
      missed_at_start_ = ledger.missed;
    }
    own_ = {.passed = ledger.published() - ledger.pending,
            .received = ledger.received,
            .missed = ledger.missed,
            .in_hand = received_ - ledger.received};
    shared_.store(own_);
  }

  Consumer& consumer_;
  const ConsumerOptions& options_;
  bool in_order_;
  frame::Pattern pattern_;
  Survivor<SinkTally>& shared_;
  GroupTally& group_;
  SinkTally own_;
  std::uint64_t received_ = 0;
  std::uint64_t told_missed_ = 0;
  std::uint64_t told_dropped_ = 0;
  std::optional<std::uint64_t> last_id_;
  std::optional<std::uint64_t> drops_before_joining_;
  std::optional<std::uint64_t> missed_at_start_;
};

}  // namespace

void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(std::string("broken: ") + rule);
}

int run_source(const std::string& ring, const RunPlan& plan, Survivor<SourceTally>& tally) {
  auto producer = Producer::create(ring, plan.ring);
  const frame::Pattern pattern(plan.image);
  std::mt19937_64 random(plan.seed);
  SourceTally own;
  for (std::uint64_t id = 0;; ++id) {
    const bool spills = plan.ring.spill_size != 0 && random() % 40 == 0;
    const std::size_t size = plan.image.size() * (spills ? 3 : 1);
    auto claim = random() % 30 == 0 ? producer.claim_urgent(size) : producer.claim(size);
    if (claim.status() == Status::interrupted) break;
    if (claim && random() % 50 != 0) {
      claim->tags() = {own.published, id, random() % 2};
      pattern.fill(id, claim->bytes());
      claim->commit();
      ++own.published;
    } else {
      producer.drop(claim ? DropCause::incomplete : DropCause::ring_full);
      ++own.dropped;
    }
    tally.store(own);
    if (random() % 16 == 0) std::this_thread::sleep_for(plan.pause);
  }
  producer.finish(End::stopped);
  return 0;
}

int run_sink(const std::string& ring, const SinkPlan& plan, Survivor<SinkTally>& tally,
             GroupTally& group) {
  auto consumer = Consumer::attach(ring, plan.options);
  Sink sink(consumer, plan, tally, group);
  while (auto batch = consumer.next_batch(plan.batch)) sink.take(*batch);
  sink.finish();
  return 0;
}

}  // namespace ringside::chaos
