#include "ui/rings/models/ring_watcher.hpp"

#include <algorithm>

#include "core/frame/stream.hpp"
#include "core/ring/name.hpp"

namespace ringside::ui {
namespace {

/// Appends, but keeps only the newest when nobody has taken any for a long time.
template <class T>
void append_bounded(std::vector<T>& kept, std::vector<T>& fresh) {
  constexpr std::ptrdiff_t most = 2000;
  std::move(fresh.begin(), fresh.end(), std::back_inserter(kept));
  if (std::ssize(kept) > most) kept.erase(kept.begin(), kept.end() - most);
}

}  // namespace

RingWatcher::RingWatcher() : thread_([this](const std::stop_token& stop) { watch(stop); }) {}

RingWatcher::News RingWatcher::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

void RingWatcher::watch(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds period(100);
  while (!stop.stop_requested()) {
    const Clock::time_point next = Clock::now() + period;
    News fresh;
    look_at_known_runs(fresh);
    find_new_runs(fresh);

    std::unique_lock lock(mutex_);
    append_bounded(news_.statuses, fresh.statuses);
    append_bounded(news_.notices, fresh.notices);
    news_.looked = true;
    pause_.wait_until(lock, stop, next, [] { return false; });
  }
}

void RingWatcher::look_at_known_runs(News& news) {
  const auto last_status = [&news](Run& run) {
    try {
      return look_at(run, news.notices);
    } catch (const std::exception&) {
      // The next search finds it again, and says why.
      return RingStatus{.name = qt_text(run.observer.info().name)};
    }
  };
  for (auto run = runs_.begin(); run != runs_.end();) {
    news.statuses.push_back(last_status(run->second));
    run = news.statuses.back().exists ? std::next(run) : runs_.erase(run);
  }
  replaced_.remove_if([&](Run& run) { return !last_status(run).exists; });
}

void RingWatcher::find_new_runs(News& news) {
  std::vector<std::string> names;
  try {
    names = ring::list_names();
  } catch (const Error&) {
    return;  // The rings that it knows stay in view, and the next look may find the others.
  }
  std::erase_if(unreadable_, [&](const std::string& name) {
    const bool gone = !std::binary_search(names.begin(), names.end(), name);
    if (gone) news.statuses.push_back({.name = qt_text(name)});
    return gone;
  });
  for (const std::string& name : names) {
    const auto known = runs_.find(name);
    if (known != runs_.end() && known->second.named) continue;
    try {
      const std::optional<ring::Observer> observer = ring::Observer::find(name);
      if (!observer) continue;
      Run run{.observer = *observer,
              .events = ring::EventReader(*observer),
              .digest = RingDigest(observer->info(), frame::stream_of(observer->info())),
              .readings = LiveReadings(*observer)};
      if (known != runs_.end()) replaced_.push_back(std::move(runs_.extract(known).mapped()));
      news.statuses.push_back(look_at(run, news.notices));
      unreadable_.erase(name);
      if (news.statuses.back().exists) runs_.emplace(name, std::move(run));
    } catch (const std::exception& error) {
      if (!unreadable_.insert(name).second) continue;
      news.statuses.push_back(
          {.name = qt_text(name), .exists = true, .state = RingState::unreadable});
      news.notices.push_back({.severity = ring::Severity::warning,
                              .ring = qt_text(name),
                              .sender = "console",
                              .kind = "unreadable",
                              .text = qt_text(error.what())});
    }
  }
}

RingStatus RingWatcher::look_at(Run& run, std::vector<Notice>& notices) {
  // Asked first, so that the snapshot of a ring that has gone is its final one.
  run.named = run.observer.still_named();
  const ring::Snapshot snapshot = run.observer.snapshot();
  const auto earlier = std::ssize(notices);
  for (const ring::Event& event : run.events.poll()) {
    // A late frame is not a lost one, and any busy machine has some.
    notices.push_back({.severity = event.kind == "late" ? ring::Severity::warning : event.severity,
                       .ring = qt_text(run.observer.info().name),
                       .sender = qt_text(event.sender),
                       .kind = qt_text(event.kind),
                       .text = qt_text(event.text),
                       .time = event.time,
                       .run_id = run.observer.info().run_id});
  }
  RingStatus status = run.digest.digest(snapshot, notices);
  run.readings.add_to(status, notices);
  // The camera's absence has its own alarm, and each of its frames is known to be dropped.
  for (Notice& notice : std::span(notices.begin() + earlier, notices.end())) {
    if (status.state == RingState::no_camera && notice.kind == "dropped")
      notice.severity = ring::Severity::warning;
  }
  // An observer keeps the ring's memory, so let go of a ring that nobody else can reach.
  status.exists = run.named || status.live || status.archive.has_value();
  return status;
}

}  // namespace ringside::ui
