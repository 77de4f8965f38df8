#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "core/ring/observer.hpp"
#include "ui/models/ring_digest.hpp"

namespace ringside::ui {

/// Looks at every ring of this host ten times a second, from a thread of its own.
class RingWatcher {
 public:
  struct News {
    std::vector<RingStatus> statuses;  ///< Oldest first. The last of a run has `exists` false.
    std::vector<Notice> notices;
    bool looked = false;
  };

  RingWatcher();

  /// What has been seen since the last call.
  [[nodiscard]] News take();

 private:
  struct Run {
    ring::Observer observer;
    ring::EventReader events;
    RingDigest digest;
  };

  void watch(const std::stop_token& stop);
  void find_new_runs(News& news);
  /// False once there is nothing more to learn of the run.
  static bool look_at(Run& run, News& news);

  std::map<std::string, Run> runs_;
  std::set<std::string> unreadable_;
  std::mutex mutex_;
  std::condition_variable_any pause_;
  News news_;
  std::jthread thread_;
};

}  // namespace ringside::ui
