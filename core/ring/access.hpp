#pragma once

#include "core/ring/observer.hpp"
#include "core/ring/reporter.hpp"
#include "ringside/consumer.hpp"
#include "ringside/producer.hpp"

// What Ringside's own programs may do with a producer or consumer beyond the public API.
namespace ringside::ring {

[[nodiscard]] Producer create_producer(std::string_view name, const ProducerOptions& options,
                                       const Content& content);

[[nodiscard]] Observer observer_of(const Producer& producer);
[[nodiscard]] Observer observer_of(const Consumer& consumer);
[[nodiscard]] Reporter reporter_of(const Producer& producer);
[[nodiscard]] Reporter reporter_of(const Consumer& consumer);
/// True, once, where a wait would have returned `interrupted`; takes no block.
[[nodiscard]] bool take_interrupt(Consumer& consumer);
/// The consumer's own latencies since it attached.
[[nodiscard]] Histogram latency_of(const Consumer& consumer);

}  // namespace ringside::ring
