#include <memory>

#include "core/bench/harness.hpp"
#include "tests/bench/peers/peers.hpp"

// iceoryx2/src/lib.rs
extern "C" {
using PeerVisit = void (*)(void* context, std::byte* message);
void* peer_open_sender(const char* name, std::size_t slots);
void* peer_open_receiver(const char* name, std::size_t slots);
void peer_send(void* sender, PeerVisit fill, void* context);
void peer_receive(void* receiver, PeerVisit read, void* context);
void peer_close_sender(void* sender);
void peer_close_receiver(void* receiver);
}

namespace ringside::bench {
namespace {

template <class Visit>
void visit_message(void* visit, std::byte* message) {
  (*static_cast<Visit*>(visit))(std::span(message, 100));
}

struct Iceoryx2Link {
  using Port = std::unique_ptr<void, void (*)(void*)>;

  explicit Iceoryx2Link(const Trial& trial) : slots(trial.slots) {}

  struct Sender {
    explicit Sender(Iceoryx2Link& link)
        : port(peer_open_sender(link.name.c_str(), link.slots), peer_close_sender),
          closed(link.closed[0]) {}
    // What a publisher has sent can go with it.
    ~Sender() {
      while (!closed.load()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    // A full queue makes a publisher wait only once the subscriber has connected, at its first
    // look.
    void ready() { std::this_thread::sleep_for(std::chrono::milliseconds(50)); }
    template <class Fill>
    void send(std::size_t /*count*/, std::size_t /*size*/, Fill fill) {
      peer_send(port.get(), visit_message<Fill>, &fill);
    }
    Port port;
    std::atomic<bool>& closed;
  };

  struct Receiver {
    Receiver(Iceoryx2Link& link, std::size_t /*index*/)
        : port(peer_open_receiver(link.name.c_str(), link.slots), peer_close_receiver),
          closed(link.closed[0]) {}
    ~Receiver() { closed.store(true); }
    template <class Read>
    void receive(Read read) {
      peer_receive(port.get(), visit_message<Read>, &read);
    }
    Port port;
    std::atomic<bool>& closed;
  };

  std::string name = unique_peer_name();
  std::size_t slots;
  SharedArray<std::atomic<bool>> closed{1};
};

}  // namespace

Sample measure_iceoryx2(const Trial& trial) { return measure_over<Iceoryx2Link>(trial); }

}  // namespace ringside::bench
