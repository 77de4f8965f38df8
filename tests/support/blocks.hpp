#pragma once

#include <span>
#include <vector>

#include "ringside/consumer.hpp"
#include "ringside/producer.hpp"

// Blocks whose every byte follows from a mark, so that a test can tell whose and how whole they
// are.
namespace ringside::test {

inline constexpr Duration at_once{};

void fill_marked(std::span<std::byte> bytes, std::uint64_t mark);
[[nodiscard]] bool is_marked(std::span<const std::byte> bytes, std::uint64_t mark);

/// Publishes blocks marked with their sequence, without waiting. Returns the first failure.
Status publish(Producer& producer, std::uint64_t count = 1, std::size_t size = 64);

/// Takes and releases all that is ready, and returns the sequences of the intact blocks. Fails the
/// test if one of those is not marked with its sequence.
std::vector<std::uint64_t> drain(Consumer& consumer);

/// first, first + 1, ... up to but not including end.
[[nodiscard]] std::vector<std::uint64_t> sequences(std::uint64_t first, std::uint64_t end);

}  // namespace ringside::test

namespace ringside {
void PrintTo(const Ledger& ledger, std::ostream* out);
}
