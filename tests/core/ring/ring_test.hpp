#pragma once

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "core/ring/access.hpp"
#include "core/ring/name.hpp"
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
  /// The bytes of memory that the ring's object takes.
  [[nodiscard]] std::int64_t memory_taken() const {
    struct stat object{};
    ::stat(ring::path_of(name).c_str(), &object);
    return object.st_blocks * 512;
  }

  RingName name;
};

}  // namespace ringside::test
