#include "tests/chaos/actors.hpp"

#include <random>
#include <thread>

#include "core/frame/pattern.hpp"
#include "core/ring/access.hpp"

namespace ringside::chaos {
namespace {

/// A consumer's own books.
class Sink {
 public:
  Sink(Consumer& consumer, const SinkPlan& plan, Survivor<SinkTally>& tally, RunTally& shared)
      : consumer_(consumer),
        options_(plan.options),
        never_lapped_(plan.never_lapped),
        in_order_(options_.group.empty() && !options_.urgent_first),
        pattern_(plan.image),
        tally_(tally),
        run_(shared) {}

  /// False at the end of the run.
  bool take_next(std::size_t most) {
    const std::uint64_t head = ring::observer_of(consumer_).head();
    const std::uint64_t urgent_until = run_.urgent_until;
    auto batch = consumer_.next_batch(most);
    if (!batch) return false;
    check_turn(*batch, head, urgent_until);
    take(*batch);
    return true;
  }

  void finish() {
    told_missed_ += consumer_.final_gap().missed;
    in_order_ = true;  // At the end the cursor has passed everything.
    check_ledger();
    require(consumer_.ledger().pending == 0, "at the end nothing is pending");
  }

 private:
  /// `head` and `urgent_until` are from before the batch was asked for.
  void check_turn(const Batch& batch, std::uint64_t head, std::uint64_t urgent_until) {
    const BlockView& first = batch.blocks().front();
    const std::uint64_t last = batch.blocks().back().sequence;
    require(options_.max_lag == 0 || first.urgent || first.sequence + options_.max_lag >= head,
            "a bounded queue keeps no more waiting");
    seen_until_ = std::max(seen_until_, last + 1);
    if (options_.urgent_first && never_lapped_ && !options_.tags[coin_tag] && !batch.gap()) {
      require(first.urgent || seen_until_ >= urgent_until, "urgent blocks come first");
    }
    if (options_.after.empty() || options_.if_gone == IfGone::deliver) return;
    if (options_.after != workers) {
      const std::uint64_t upstream = in_hand_of(options_.after);
      require(upstream == 0 || last < upstream - 1, "a stage gets nothing that is still in hand");
    } else if (never_lapped_ && options_.on_death != OnDeath::pass_on) {
      require(last >= run_.first_blocks.size() || run_.first_blocks[last].finished,
              "a stage gets only what its group has finished");
    }
  }

  void take(Batch& batch) {
    in_hand_of(options_.name) = batch.blocks().front().sequence + 1;
    const Gap gap = batch.gap();
    told_missed_ += gap.missed;
    told_dropped_ += gap.dropped.total();
    const std::vector<BlockView> blocks(batch.blocks().begin(), batch.blocks().end());
    std::vector<bool> is_pattern;
    for (const BlockView& block : blocks) {
      const std::size_t size = pattern_.image().size();
      is_pattern.push_back(block.bytes.size() >= size &&
                           block.bytes.size() == block.tags[size_tag] &&
                           pattern_.matches(block.tags[id_tag], block.bytes.first(size)));
      const std::uint32_t most = options_.on_death == OnDeath::retry ? options_.max_attempts : 1;
      if (auto* work = work_on(block)) require(++work->attempts <= most, "attempts are bounded");
    }
    own_.in_hand += blocks.size();
    tally_.store(own_);

    for (const BlockView& block : blocks) {
      if (auto* work = work_on(block)) work->finished = true;
    }
    in_hand_of(options_.name) = 0;
    static_cast<void>(batch.release());
    told_missed_ += batch.overwritten();
    for (std::size_t index = batch.overwritten(); index < blocks.size(); ++index) {
      require(is_pattern[index], "a frame that was released intact is the pattern");
      accept(blocks[index]);
    }
    check_ledger();
  }

  [[nodiscard]] std::atomic<std::uint64_t>& in_hand_of(const std::string& name) const {
    return run_.in_hand[std::stoull(name) % run_.in_hand.size()];
  }

  [[nodiscard]] RunTally::Work* work_on(const BlockView& block) const {
    const bool counted = !options_.group.empty() && block.sequence < run_.first_blocks.size();
    return counted ? &run_.first_blocks[block.sequence] : nullptr;
  }

  void accept(const BlockView& block) {
    const std::uint64_t id = block.tags[id_tag];
    const std::uint64_t published_before = block.tags[published_tag];
    require(block.sequence == published_before, "sequences count the frames published");
    require(published_before % options_.every == 0 &&
                options_.tags[coin_tag].value_or(block.tags[coin_tag]) == block.tags[coin_tag] &&
                (!options_.select || options_.select(block)),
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
                       !options_.tags[coin_tag] && !options_.select && options_.max_lag == 0 &&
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
    tally_.store(own_);
  }

  Consumer& consumer_;
  const ConsumerOptions& options_;
  bool never_lapped_;
  bool in_order_;
  frame::Pattern pattern_;
  Survivor<SinkTally>& tally_;
  RunTally& run_;
  SinkTally own_;
  std::uint64_t received_ = 0;
  std::uint64_t seen_until_ = 0;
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

int run_source(const std::string& ring, const RunPlan& plan, Survivor<SourceTally>& tally,
               RunTally& shared) {
  auto producer = Producer::create(ring, plan.ring);
  const frame::Pattern pattern(plan.image);
  std::mt19937_64 random(plan.seed);
  SourceTally own;
  for (std::uint64_t id = 0;; ++id) {
    const bool spills = plan.ring.spill_size != 0 && random() % 40 == 0;
    const std::size_t size = plan.image.size() * (spills ? 3 : 1);
    const bool urgent = random() % 30 == 0;
    auto claim = urgent ? producer.claim_urgent(size) : producer.claim(size);
    if (claim.status() == Status::interrupted) break;
    if (claim && random() % 50 != 0) {
      claim->tags() = {own.published, id, random() % 2, size};
      pattern.fill(id, claim->bytes());
      claim->commit();
      ++own.published;
      if (urgent) shared.urgent_until = own.published;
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
             RunTally& shared) {
  auto consumer = Consumer::attach(ring, plan.options);
  Sink sink(consumer, plan, tally, shared);
  while (sink.take_next(plan.batch)) {
  }
  sink.finish();
  return 0;
}

}  // namespace ringside::chaos
