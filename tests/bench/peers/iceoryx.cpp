#include <iceoryx_hoofs/log/logmanager.hpp>
#include <iceoryx_posh/popo/untyped_publisher.hpp>
#include <iceoryx_posh/popo/untyped_subscriber.hpp>
#include <iceoryx_posh/runtime/posh_runtime.hpp>

#include "core/bench/harness.hpp"
#include "tests/bench/peers/peers.hpp"

namespace ringside::bench {
namespace {

struct IceoryxLink {
  explicit IceoryxLink(const Trial& trial) : slots(trial.slots), size(trial.size) {}

  /// Joins the daemon, as each process must before it makes a port.
  [[nodiscard]] iox::capro::ServiceDescription join() const {
    iox::log::LogManager::GetLogManager().SetDefaultLogLevel(
        iox::log::LogLevel::kError, iox::log::LogLevelOutput::kHideLogLevel);
    iox::runtime::PoshRuntime::initRuntime({iox::cxx::TruncateToCapacity, unique_peer_name()});
    return {"ringside", "peers", {iox::cxx::TruncateToCapacity, name}};
  }

  struct Sender {
    explicit Sender(IceoryxLink& link)
        : port(link.join(),
               {.subscriberTooSlowPolicy = iox::popo::ConsumerTooSlowPolicy::WAIT_FOR_CONSUMER}) {}
    void ready() {
      while (!port.hasSubscribers()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    template <class Fill>
    void send(std::size_t /*count*/, std::size_t size, Fill fill) {
      void* const chunk = port.loan(static_cast<std::uint32_t>(size)).value();
      fill(std::span(static_cast<std::byte*>(chunk), size));
      port.publish(chunk);
    }
    iox::popo::UntypedPublisher port;
  };

  struct Receiver {
    Receiver(IceoryxLink& link, std::size_t /*index*/)
        : port(link.join(), {.queueCapacity = link.slots,
                             .queueFullPolicy = iox::popo::QueueFullPolicy::BLOCK_PRODUCER}),
          size(link.size) {}
    template <class Read>
    void receive(Read read) {
      const auto chunk = port.take();
      if (chunk.has_error()) return;
      read(std::span(static_cast<const std::byte*>(chunk.value()), size));
      port.release(chunk.value());
    }
    iox::popo::UntypedSubscriber port;
    std::size_t size;
  };

  std::string name = unique_peer_name();
  std::uint64_t slots;
  std::size_t size;
};

}  // namespace

Sample measure_iceoryx(const Trial& trial) { return measure_over<IceoryxLink>(trial); }

}  // namespace ringside::bench
