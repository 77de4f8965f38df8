#pragma once

#include <gmock/gmock.h>

#include "core/ring/access.hpp"
#include "tests/support/blocks.hpp"
#include "tests/support/child.hpp"
#include "tests/support/scratch.hpp"

namespace ringside::test {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A test with one named ring.
class RingTest : public testing::Test {
 protected:
  [[nodiscard]] Producer create(ProducerOptions options) const {
    if (options.max_size == 0) options.max_size = 64;
    return Producer::create(name, options);
  }
  [[nodiscard]] Consumer attach(const ConsumerOptions& options = {}) const {
    return Consumer::attach(name, options);
  }
  [[nodiscard]] ring::Snapshot snapshot() const { return ring::Observer::open(name).snapshot(); }
  /// Waits until a child has created the ring and published this much.
  [[nodiscard]] bool comes_to_publish(std::uint64_t count) const {
    return eventually([&] {
      const auto ring = ring::Observer::find(name);
      return ring && ring->end() == End::running && ring->head() >= count;
    });
  }

  RingName name;
};

}  // namespace ringside::test
