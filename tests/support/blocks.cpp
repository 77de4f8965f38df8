#include "tests/support/blocks.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace ringside::test {
namespace {

std::byte marked_byte(std::uint64_t mark, std::size_t index) {
  return static_cast<std::byte>((mark * 37) + (mark >> 8U) + index + (index >> 8U));
}

}  // namespace

void fill_marked(std::span<std::byte> bytes, std::uint64_t mark) {
  std::size_t index = 0;
  for (std::byte& byte : bytes) byte = marked_byte(mark, index++);
}

bool is_marked(std::span<const std::byte> bytes, std::uint64_t mark) {
  std::size_t index = 0;
  for (const std::byte byte : bytes) {
    if (byte != marked_byte(mark, index++)) return false;
  }
  return true;
}

Status publish(Producer& producer, std::uint64_t count, std::size_t size) {
  for (; count > 0; --count) {
    auto claim = producer.claim(size, at_once);
    if (!claim) return claim.status();
    fill_marked(claim->bytes(), producer.published());
    claim->commit();
  }
  return Status::ok;
}

std::vector<std::uint64_t> drain(Consumer& consumer) {
  std::vector<std::uint64_t> intact;
  while (auto block = consumer.next(at_once)) {
    const bool marked = is_marked(block->bytes(), block->sequence());
    if (!block->release()) continue;
    EXPECT_TRUE(marked) << "block " << block->sequence() << " is torn";
    intact.push_back(block->sequence());
  }
  return intact;
}

std::vector<std::uint64_t> sequences(std::uint64_t first, std::uint64_t end) {
  std::vector<std::uint64_t> all(end - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

}  // namespace ringside::test

void ringside::PrintTo(const Ledger& ledger, std::ostream* out) {
  *out << "received " << ledger.received << ", missed " << ledger.missed << ", skipped "
       << ledger.skipped << ", pending " << ledger.pending;
}
