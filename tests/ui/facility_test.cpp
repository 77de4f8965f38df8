#include "ringside/cut.hpp"
#include "tests/ui/support.hpp"
#include "ui/models/feed.hpp"
#include "ui/models/ring_digest.hpp"

namespace ringside::ui {
namespace {

Capture previewed_cut(PixelFormat second) {
  const test::RingName name;
  auto cuts =
      CutProducer::create(name, {.planes = {{"a", {6, 4}}, {"b", {3, 2, second}}}}, {.slots = 2});
  auto cut = cuts.claim();
  std::ranges::fill(cut->pixels(0), std::byte{7});
  std::ranges::fill(cut->pixels(1), std::byte{1});
  cut->commit({});
  return open_ring_feed(qt_text(name))->at(0).value_or(Capture());
}

TEST(CutPreview, ShowsThePlanesSideBySideWithTheirOwnValues) {
  for (const auto& [format, value] :
       {std::pair{PixelFormat::mono8, 1}, {PixelFormat::mono16, 257}}) {
    const Capture shown = previewed_cut(format);
    EXPECT_EQ(shown.size(), QSize(16, 4));
    EXPECT_FALSE(shown.corrupt);
    EXPECT_THAT(shown.values_at({5, 3}), testing::ElementsAre(7));
    EXPECT_THAT(shown.values_at({7, 0}), testing::ElementsAre(0));
    EXPECT_THAT(shown.values_at({12, 1}), testing::ElementsAre(value));
  }
}

TEST(RemoteHost, ShowsItsConsumersItsRecordingAndTheLink) {
  RingDigest digest({.name = "far", .run_id = 7}, {});
  std::vector<Notice> notices;
  const auto told = [&](const std::string& link, const std::string& state) {
    ring::Snapshot snapshot;
    snapshot.producer.status = R"({"role":"bridge","state":")" + link +
                               R"(","remote":{"host":"hall","consumers":[{"name":"archive",)"
                               R"("alive":true,"pending":3,"status":{"disk_seconds_left":30,)"
                               R"("error":"disk full","state":")" +
                               state + R"("}}]}})";
    notices.clear();
    return digest.digest(snapshot, notices);
  };
  const RingStatus status = told("connected", "recording");
  EXPECT_EQ(status.consumers.at(0).name, "archive @ hall");
  EXPECT_EQ(status.consumers.at(0).lag, 3);
  EXPECT_EQ(status.detail, "recording on hall, disk for " + seconds_text(30));
  EXPECT_FALSE(status.archive);
  EXPECT_EQ(told("reconnecting", "recording").state, "NO LINK");
  told("connected", "failed");
  EXPECT_EQ(notices.at(0).text, "archive @ hall failed: disk full");
  told("connected", "failed");
  EXPECT_TRUE(notices.empty());
}

}  // namespace
}  // namespace ringside::ui
