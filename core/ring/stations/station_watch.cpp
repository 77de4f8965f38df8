// How a worker keeps its cursor behind the blocks that others have in hand.

#include "core/ring/reader.hpp"

namespace ringside::detail {

using ring::Verdict;

Hold* Station::review_watched() {
  // Workers that are never short of blocks must find the dead too.
  probe_if_due(reader_.last_sign_of_life_);
  for (auto watched = watched_.begin(); watched != watched_.end();) {
    const auto [sequence, stand_in] = *watched;
    const bool overwritten = review_all_ && reader_.intact_from(sequence) != sequence;
    Verdict verdict = worker_->review(sequence, overwritten);
    if (verdict == Verdict::watch) {
      if (!review_all_) return nullptr;  // The cursor can go no further anyway.
      ++watched;
      continue;
    }
    watched = watched_.erase(watched);
    if (verdict == Verdict::take) {
      Drops drops;
      stand_in->blocks.resize(1);
      stand_in->has_gap = false;
      if (reader_.read_descriptor(sequence, stand_in->blocks[0], drops)) return hand_out(*stand_in);
      worker_->finish(sequence, false);
      verdict = Verdict::miss;
    }
    close_stand_in(*stand_in, verdict);
  }
  review_all_ = false;
  return nullptr;
}

void Station::close_settled() noexcept {
  for (; !watched_.empty(); watched_.pop_front()) {
    const Verdict verdict = ring::Worker::judge(worker_->look_up(watched_.front().sequence));
    if (verdict != Verdict::skip && verdict != Verdict::miss) return;
    close_stand_in(*watched_.front().stand_in, verdict);
  }
}

void Station::close_stand_in(Hold& stand_in, Verdict verdict) noexcept {
  const std::uint64_t missed = verdict == Verdict::miss ? 1 : 0;
  reader_.cursor_.release(stand_in, missed, 1 - missed);
  reader_.gap_.missed += missed;
  reader_.has_gap_ = reader_.has_gap_ || missed != 0;
}

}  // namespace ringside::detail
