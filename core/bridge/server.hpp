#pragma once

#include <map>
#include <stop_token>

#include "core/bridge/discovery.hpp"
#include "core/bridge/feed.hpp"
#include "core/bridge/listener.hpp"
#include "core/bridge/notices.hpp"
#include "core/bridge/remote_control.hpp"
#include "core/consumers/alarm_limiter.hpp"

namespace ringside::bridge {

struct ServeOptions {
  std::string ring;
  ListenOptions listen{};
  bool announce = false;
  bool follow = false;
  Duration attach_timeout = std::chrono::seconds(30);  ///< For the first run.
  /// How long a silent subscriber keeps its place, and so holds a source that waits.
  Duration link_timeout = std::chrono::seconds(30);
  std::optional<std::filesystem::path> control_folder{};  ///< Allows control.
  std::filesystem::path program{};                        ///< `ringside`, for control.
};

struct ServeReport {
  std::uint64_t sent = 0;
  std::uint64_t subscribers = 0;
  std::uint64_t refused = 0;  ///< Messages and keys.
  End end = End::stopped;     ///< Of the last run, or `stopped` if the server was.
};

/// Offers one ring to other hosts, from one thread.
class Server {
 public:
  /// Listens at once.
  Server(ServeOptions options, Notices notices);

  [[nodiscard]] const Address& address() const noexcept { return listener_.address(); }
  /// Until it is stopped or, without `follow`, the run has ended and everyone has had it.
  [[nodiscard]] ServeReport run(const std::stop_token& stop);

 private:
  using Feeds = std::map<std::string, Feed>;

  void watch_ring(Clock::time_point now);
  void read_requests();
  void handle(const wire::Message& message);
  void describe(const std::string& peer, const nlohmann::json& request);
  void subscribe(const std::string& peer, const nlohmann::json& request);
  void refuse(const std::string& peer, std::string_view code, const std::string& sentence);
  void complain(const std::string& sentence);
  /// Returns how long the server may sleep.
  std::chrono::milliseconds pump_feeds(Clock::time_point now);
  Feeds::iterator remove(Feeds::iterator feed, std::string_view why);

  ServeOptions options_;
  Notices notices_;
  zmq::context_t context_;
  Listener listener_;
  std::optional<Announcer> announcer_;
  std::optional<RemoteControl> control_;
  std::shared_ptr<ServedRun> run_;
  bool run_has_ended_ = false;
  std::optional<std::string> past_run_;  ///< The last that is not offered any more; "" for none.
  std::uint64_t runs_ = 0;
  Clock::time_point last_offer_{};
  Clock::time_point next_look_{};
  Feeds feeds_;  ///< By session.
  consumers::AlarmLimiter limiter_;
  ServeReport report_;
};

}  // namespace ringside::bridge
