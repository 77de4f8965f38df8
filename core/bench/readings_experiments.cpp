// What it costs to measure regions, and how soon the control system hears of a frame.

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cmath>
#include <cstring>
#include <future>
#include <numbers>
#include <opencv2/core.hpp>

#include "core/base/errors.hpp"
#include "core/base/units.hpp"
#include "core/bench/catalogue.hpp"
#include "core/bench/meter.hpp"
#include "core/frame/pattern.hpp"
#include "core/os/file_descriptor.hpp"
#include "core/sync/measuring.hpp"
#include "core/sync/sync.hpp"

namespace ringside::bench {
namespace {

using namespace std::chrono_literals;

constexpr ImageLayout infrared_image{640, 512, PixelFormat::mono16};
constexpr ImageLayout fast_image{200, 200, PixelFormat::mono8};
constexpr double fast_rate_hz = 6815;

/// Heptagons in a grid of four by four, which cover about half of the picture. Each has a limit.
readings::Regions sixteen_polygons(const ImageLayout& image, bool despeckle) {
  readings::Regions regions;
  for (int cell = 0; cell < 16; ++cell) {
    std::vector<readings::Point> corners;
    for (int corner = 0; corner < 7; ++corner) {
      const double angle = cell + (2 * std::numbers::pi * corner / 7);
      const auto [row, column] = std::div(cell, 4);
      corners.push_back({(column + 0.5 + (0.45 * std::cos(angle))) * image.width / 4,
                         (row + 0.5 + (0.45 * std::sin(angle))) * image.height / 4});
    }
    regions.regions.push_back(
        {.name = fmt::format("r{}", cell), .shape = corners, .despeckle = despeckle});
    regions.limits.push_back({{.reading = fmt::format("r{}.max", cell), .value = 1e6}});
  }
  return regions;
}

std::vector<std::byte> noisy_frame(const ImageLayout& image) {
  std::vector<std::byte> pixels(image.size());
  static_cast<void>(frame::Pattern(image).fill(1, pixels));
  return pixels;
}

Sample time_frames(const Trial& trial, const std::function<void()>& measure_one) {
  std::vector<Duration> costs;
  costs.reserve(std::size_t{1} << 20U);
  Meter meter{};
  measure_one();
  meter.start();
  for (Clock::time_point now = Clock::now();
       now < meter.started + trial.length.duration && costs.size() < costs.capacity();) {
    measure_one();
    const Clock::time_point began = std::exchange(now, Clock::now());
    costs.push_back(now - began);
  }
  meter.stop();
  Sample sample{.values = {{Metric::allocations, static_cast<double>(meter.allocations)}}};
  add_latencies(sample, std::move(costs), {});
  return sample;
}

Sample measure_ours(const Trial& trial, bool despeckle) {
  readings::Meter meter(sixteen_polygons(infrared_image, despeckle), {.image = infrared_image});
  const std::vector<std::byte> pixels = noisy_frame(infrared_image);
  std::vector<double> values(meter.set().readings.size());
  return time_frames(trial, [&] { meter.measure(pixels, values); });
}

/// At its best: each mask covers only its polygon's bounding box.
Sample measure_with_opencv(const Trial& trial) {
  std::vector<std::byte> pixels = noisy_frame(infrared_image);
  const cv::Mat picture(static_cast<int>(infrared_image.height),
                        static_cast<int>(infrared_image.width), CV_16UC1, pixels.data());
  std::vector<std::pair<cv::Mat, cv::Mat>> boxes;
  for (const readings::Region& region : sixteen_polygons(infrared_image, false).regions) {
    cv::Mat mask = cv::Mat::zeros(picture.size(), CV_8UC1);
    cv::Rect box;
    for (const readings::Run& run :
         readings::runs_of(std::get<std::vector<readings::Point>>(region.shape))) {
      const cv::Rect row(static_cast<int>(run.x), static_cast<int>(run.y),
                         static_cast<int>(run.count), 1);
      mask(row) = 255;
      box |= row;
    }
    boxes.emplace_back(picture(box), mask(box).clone());
  }
  std::array<double, 3> values{};
  return time_frames(trial, [&] {
    for (const auto& [box, mask] : boxes) {
      cv::minMaxLoc(box, values.data(), &values[1], nullptr, nullptr, mask);
      values[2] = cv::mean(box, mask)[0];
    }
  });
}

/// A port of the loopback. The kernel stamps each arrival, so reading late costs nothing.
class StampingReceiver {
 public:
  StampingReceiver() : socket_(::socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
    const int yes = 1;
    const int bytes = 1 << 22;
    socklen_t size = sizeof address_;
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_TIMESTAMPNS, &yes, sizeof yes);
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes);
    if (::bind(socket_.get(), address(), size) != 0 ||
        ::getsockname(socket_.get(), address(), &size) != 0) {
      throw failure("cannot listen on the loopback ({}): bring it up", errno_text(errno));
    }
  }

  [[nodiscard]] sockaddr* address() noexcept { return reinterpret_cast<sockaddr*>(&address_); }
  [[nodiscard]] std::uint16_t port() const noexcept { return ntohs(address_.sin_port); }

  /// Notes, once for each frame, how long after its time a datagram came.
  void drain(std::vector<Duration>& latencies) {
    const Duration to_monotonic =
        Clock::now().time_since_epoch() - std::chrono::system_clock::now().time_since_epoch();
    std::array<std::int64_t, 40> words{};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> control{};
    iovec part{words.data(), sizeof words};
    for (msghdr message{.msg_iov = &part,
                        .msg_iovlen = 1,
                        .msg_control = control.data(),
                        .msg_controllen = control.size()};
         ::recvmsg(socket_.get(), &message, 0) > 0;) {
      timespec came{};
      std::memcpy(&came, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof came);
      if (std::exchange(last_time_, words[time_word]) == words[time_word]) continue;
      latencies.push_back(std::chrono::seconds(came.tv_sec) + Duration(came.tv_nsec) +
                          to_monotonic - Duration(last_time_));
    }
  }

  static constexpr std::size_t time_word = 3;

 private:
  os::FileDescriptor socket_;
  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  std::int64_t last_time_ = 0;
};

/// Calls `offer` at the camera's rate, and gives the latencies of the datagrams that this causes.
Sample pace_datagrams(const Trial& trial, StampingReceiver& receiver,
                      const std::function<void(std::uint64_t)>& offer,
                      const std::function<void()>& finish) {
  const Duration period = from_seconds(1 / fast_rate_hz);
  const std::uint64_t count =
      trial.length.messages.value_or(static_cast<std::uint64_t>(trial.length.duration / period));
  std::vector<Duration> latencies;
  std::uint64_t offered = 0;
  for (Clock::time_point due = Clock::now(); offered < count && !trial.stop.stop_requested();
       due += period) {
    if (offered % 16 == 0) receiver.drain(latencies);
    while (Clock::now() < due) {
    }
    offer(offered++);
  }
  finish();
  receiver.drain(latencies);
  Sample sample{.values = {{Metric::messages, static_cast<double>(offered)},
                           {Metric::lost, static_cast<double>(offered - latencies.size())}}};
  add_latencies(sample, std::move(latencies), period);
  return sample;
}

Sample send_bare(const Trial& trial) {
  StampingReceiver receiver;
  const os::FileDescriptor out(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  const auto offer = [&](std::uint64_t /*id*/) {
    std::array<std::int64_t, 14> words{};
    words[StampingReceiver::time_word] = Clock::now().time_since_epoch().count();
    ::sendto(out.get(), words.data(), sizeof words, 0, receiver.address(), sizeof(sockaddr_in));
  };
  return pace_datagrams(trial, receiver, offer, [] {});
}

Sample send_from_sync(const Trial& trial) {
  StampingReceiver receiver;
  const std::string ring = fmt::format("bench-{}", ::getpid());
  auto source = FrameProducer::create(ring, {.image = fast_image, .rate_hz = fast_rate_hz},
                                      {.slots = 2048, .overflow = Overflow::drop});
  auto frames = FrameConsumer::attach(ring, {.name = "sync", .wait = Wait::adaptive});
  sync::Measuring measuring({.ring = ring,
                             .load_regions = [] { return sixteen_polygons(fast_image, false); },
                             .send = {{.port = receiver.port()}}});
  sync::Sync checks(frames, {.deadline = forever, .silence = 1h, .measuring = &measuring});
  auto allocations = std::async(std::launch::async, [&] {
    Meter meter{};
    meter.start();
    static_cast<void>(checks.run());
    meter.stop();
    return meter.allocations;
  });
  const std::vector<std::byte> pixels = noisy_frame(fast_image);
  const std::uint32_t sum = checksum(pixels);
  const auto offer = [&](std::uint64_t id) {
    auto claim = source.claim();
    if (!claim) return source.ring().drop(DropCause::ring_full);
    std::ranges::copy(pixels, claim->pixels().begin());
    claim->commit({.id = id, .host_time = Clock::now()}, sum);
  };
  Sample sample = pace_datagrams(trial, receiver, offer, [&] {
    source.ring().finish();
    allocations.wait();
  });
  sample.values[Metric::allocations] = static_cast<double>(allocations.get());
  return sample;
}

}  // namespace

std::vector<Experiment> readings_experiments() {
  using enum Target::Kind;
  return {
      {.name = "regions",
       .title = "Minimum, maximum and mean of sixteen polygons on 640x512 Mono16",
       .columns = {Metric::p50, Metric::p99, Metric::allocations},
       .cases = {{"Ringside", [](const Trial& trial) { return measure_ours(trial, false); }},
                 {"despeckled", [](const Trial& trial) { return measure_ours(trial, true); }},
                 {"OpenCV", measure_with_opencv}},
       .targets = {{"Ringside", Metric::p50, ratio_at_most, 0.125, "OpenCV"},
                   {"despeckled", Metric::p50, ratio_at_most, 2, "Ringside"}},
       .usual = false},
      {.name = "datagram",
       .title = "From a commit to its datagram, with sixteen regions on 200x200 at 6815 fps",
       .columns = {Metric::p50, Metric::p99, Metric::max, Metric::allocations, Metric::messages},
       .cases = {{"sync", send_from_sync}, {"bare send", send_bare}},
       .targets = {{"sync", Metric::p50, at_most, 1e9 / fast_rate_hz / 3}},
       .usual = false}};
}

}  // namespace ringside::bench
