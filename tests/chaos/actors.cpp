#include "tests/chaos/actors.hpp"

#include <random>
#include <thread>

#include "core/frame/pattern.hpp"
#include "core/ring/access.hpp"

namespace ringside::chaos {
namespace {

/// A consumer's own books. The source tags each frame with its count of frames published, which is
/// what the sequence must be.
class Sink {
 public:
  Sink(FrameConsumer& frames, const SinkPlan& plan, Survivor<SinkTally>& tally)
      : consumer_(frames.ring()), plan_(plan), pattern_(frames.stream().image), shared_(tally) {}

  void take(Batch& batch) {
    const Gap gap = batch.gap();
    told_missed_ += gap.missed;
    told_dropped_ += gap.dropped.total();
    const std::vector<BlockView> blocks(batch.blocks().begin(), batch.blocks().end());
    std::vector<std::optional<std::uint64_t>> ids;
    for (const BlockView& block : blocks) {
      const auto view = FrameView::of(block.bytes);
      const bool right = view && pattern_.matches(view->stamp.id, view->pixels);
      ids.push_back(right ? std::optional(view->stamp.id) : std::nullopt);
    }
    own_.in_hand = blocks.size();
    shared_.store(own_);

    static_cast<void>(batch.release());
    told_missed_ += batch.overwritten();
    for (std::size_t index = batch.overwritten(); index < blocks.size(); ++index) {
      require(ids[index].has_value(), "a frame that was released intact is the pattern");
      accept(blocks[index], *ids[index]);
    }
    check_ledger();
  }

  void finish() {
    told_missed_ += consumer_.final_gap().missed;
    check_ledger();
    require(consumer_.ledger().pending == 0, "at the end nothing is pending");
  }

 private:
  void accept(const BlockView& block, std::uint64_t id) {
    const std::uint64_t published_before = block.tags[0];
    require(block.sequence == published_before, "sequences count the frames published");
    require(!last_id_ || id > *last_id_, "frames come in order");
    require(published_before % plan_.options.every == 0, "only every Nth frame comes");
    // Every id was either published or dropped.
    const std::uint64_t untold_drops = id - published_before - told_dropped_;
    require(untold_drops == drops_before_joining_.value_or(untold_drops),
            "drops are told exactly, at their position");
    drops_before_joining_ = untold_drops;
    last_id_ = id;
    ++own_.received;
  }

  void check_ledger() {
    const Ledger ledger = consumer_.ledger();
    require(ledger.received == own_.received, "received is what was released intact");
    require(ledger.missed == told_missed_, "missed is what it was told");
    const bool may_skip = plan_.options.every > 1 || plan_.options.delivery == Delivery::latest;
    require(may_skip || ledger.skipped == 0, "nothing is skipped unasked");
    const bool holds = plan_.options.delivery == Delivery::holding && !plan_.options.from_start;
    // One that was waiting for the run starts at its first frame, which may already be gone.
    if (holds && !consumer_.demoted()) {
      require(ledger.missed == missed_at_start_.value_or(ledger.missed) || own_.received == 0,
              "a holder misses nothing");
    }
    if (own_.received > ring::observer_of(consumer_).info().slots) missed_at_start_ = ledger.missed;
    own_.passed = ledger.published() - ledger.pending;
    own_.missed = told_missed_;
    own_.in_hand = 0;
    shared_.store(own_);
  }

  Consumer& consumer_;
  const SinkPlan& plan_;
  frame::Pattern pattern_;
  Survivor<SinkTally>& shared_;
  SinkTally own_;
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
  auto frames = FrameProducer::create(ring, {.image = plan.image}, plan.ring);
  const frame::Pattern pattern(plan.image);
  std::mt19937_64 random(plan.seed);
  SourceTally own;
  for (std::uint64_t id = 0;; ++id) {
    auto claim = frames.claim();
    if (claim.status() == Status::interrupted) break;
    if (claim && random() % 50 != 0) {
      claim->tags()[0] = own.published;
      claim->commit({.id = id}, pattern.fill(id, claim->pixels()));
      ++own.published;
    } else {
      frames.ring().drop(claim ? DropCause::incomplete : DropCause::ring_full);
      ++own.dropped;
    }
    tally.store(own);
    if (random() % 16 == 0) std::this_thread::sleep_for(plan.pause);
  }
  frames.ring().finish(End::stopped);
  return 0;
}

int run_sink(const std::string& ring, const SinkPlan& plan, Survivor<SinkTally>& tally) {
  auto frames = FrameConsumer::attach(ring, plan.options);
  Sink sink(frames, plan, tally);
  while (auto batch = frames.ring().next_batch(plan.batch)) sink.take(*batch);
  sink.finish();
  return 0;
}

}  // namespace ringside::chaos
