#include "core/bridge/address.hpp"

#include <gmock/gmock.h>

#include "tests/support/scratch.hpp"

namespace ringside::bridge {
namespace {

TEST(Addresses, AreReadAsPeopleWriteThem) {
  EXPECT_EQ(Address::resolve("10.0.0.2").text(), "10.0.0.2:7465");
  EXPECT_EQ(Address::resolve("*:80").text(), "0.0.0.0:80");
  EXPECT_EQ(Address::resolve("[::1]:9").text(), "[::1]:9");
  EXPECT_TRUE(Address::resolve("[::1]").is_loopback());
  EXPECT_FALSE(Address::resolve("[::]").is_loopback());
  EXPECT_FALSE(Address::resolve("0").is_loopback());
  for (const char* text : {"", ":5", "::1", "10.0.0.2:", "10.0.0.2:65536", "tcp://10.0.0.2:5"}) {
    EXPECT_THAT(test::error_of([text] { static_cast<void>(Address::resolve(text)); }),
                testing::HasSubstr("not an address"))
        << text;
  }
}

}  // namespace
}  // namespace ringside::bridge
