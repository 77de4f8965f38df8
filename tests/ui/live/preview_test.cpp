#include "ui/live/models/preview.hpp"

#include <QAbstractItemModelTester>

#include "core/recording/writer.hpp"
#include "core/ring/access.hpp"
#include "core/ring/region.hpp"
#include "tests/ui/shots/written_shot.hpp"
#include "tests/ui/support.hpp"
#include "ui/live/models/picture_tools.hpp"
#include "ui/rings/models/rings.hpp"

namespace ringside::ui {
namespace {

/// A preview of a real ring that the test fills.
class Previewing : public testing::Test {
 public:
  Previewing() {
    QObject::connect(&rings, &Rings::updated, [this] { preview.follow(rings.front()); });
    QObject::connect(&rings, &Rings::noticed, [this](const Notice& notice) {
      if (notice.ring == qt_text(name)) heard += notice.kind + ": " + notice.text + '\n';
    });
  }

  [[nodiscard]] FrameProducer start(std::uint32_t side, std::uint64_t slots) const {
    return FrameProducer::create(name, {.image = {side, side}},
                                 {.slots = slots, .overflow = Overflow::drop});
  }
  [[nodiscard]] bool shows(std::uint64_t id) {
    return in_time([this, id] {
      rings.poll();
      const std::optional<Picture>& picture = preview.picture();
      return picture && picture->frame->id == id;
    });
  }
  [[nodiscard]] bool hears(const QString& words) {
    return in_time([&] {
      rings.poll();
      return heard.contains(words);
    });
  }
  [[nodiscard]] Capture shown() const {
    const std::optional<Picture>& picture = preview.picture();
    return picture ? *picture->frame : Capture();
  }

  test::RingName name;
  Rings rings{qt_text(name), false};
  Preview preview;
  QString heard;
};

TEST_F(Previewing, NeverShowsATornFrameOfARingThatLapsItConstantly) {
  const std::jthread grabber([this](const std::stop_token& stop) {
    FrameProducer producer = start(512, 2);
    for (std::uint64_t id = 0; !stop.stop_requested(); ++id) {
      publish_flat(producer, id);
      if (id % 4096 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(40));
    }
  });
  int pictures = 0;
  QObject::connect(&preview, &Preview::picture_changed, [&] {
    const Capture frame = shown();
    if (frame.samples.isEmpty()) return;
    EXPECT_EQ(frame.samples.count(static_cast<char>(frame.id)), frame.samples.size());
    EXPECT_FALSE(frame.corrupt);
    // The second half comes from history, and asks for frames that are being overwritten.
    if (++pictures >= 20) preview.seek(frame.position + 1);
  });
  EXPECT_TRUE(in_time([&] {
    rings.poll();
    return pictures >= 40;
  }));
}

TEST_F(Previewing, ScrubsBackWhileCaptureGoesOnAndStopsAtTheOldestFrame) {
  FrameProducer producer = start(8, 16);
  for (std::uint64_t id = 0; id < 10; ++id) publish_flat(producer, id);
  ASSERT_TRUE(shows(9));
  preview.step(-4);
  ASSERT_TRUE(shows(5));
  for (std::uint64_t id = 10; id < 100; ++id) publish_flat(producer, id);
  ASSERT_TRUE(in_time([this] { return preview.extent().end == 100; }));
  EXPECT_EQ(shown().id, 5);
  preview.step(-1);
  EXPECT_TRUE(shows(preview.extent().first));
  preview.go_live();
  EXPECT_TRUE(shows(99));
}

TEST_F(Previewing, AFaultThatGoesOnHasOneMarkerInThePlotsAndEveryNoticeIsTold) {
  FrameProducer producer = start(8, 16);
  publish_flat(producer, 0);
  ASSERT_TRUE(shows(0));
  for (int again = 0; again < 8; ++again) {
    ring::reporter_of(producer.ring())
        .log({.severity = ring::Severity::alarm,
              .kind = "unplugged",
              .text = std::to_string(again),
              .time = Clock::time_point(std::chrono::seconds(100 + again))});
  }
  ASSERT_TRUE(hears("unplugged: 7"));
  EXPECT_EQ(heard.count("unplugged"), 8);
  EXPECT_EQ(std::ranges::count(rings.timeline().markers(), Tone::alarm, &Timeline::Marker::tone),
            1);
}

TEST_F(Previewing, FollowsAGrabberThatRestartsAtAnotherSize) {
  {
    FrameProducer first = start(8, 4);
    publish_flat(first, 1);
    ASSERT_TRUE(shows(1));
    first.ring().finish();
  }
  FrameProducer second = start(32, 4);
  publish_flat(second, 2);
  ASSERT_TRUE(shows(2));
  EXPECT_EQ(shown().size(), QSize(32, 32));
}

TEST_F(Previewing, FollowsANewRunWhileTheLastIsStillFlushing) {
  FrameProducer first = start(8, 4);
  FrameConsumer archiver = FrameConsumer::attach(name);
  ring::Reporter reporter = ring::reporter_of(archiver.ring());
  reporter.set_status(R"({"role":"archive","state":"flushing"})");
  publish_flat(first, 1);
  ASSERT_TRUE(shows(1));
  first.ring().finish();
  FrameProducer second = start(8, 4);
  publish_flat(second, 2);
  ASSERT_TRUE(shows(2));

  reporter.log({.severity = ring::Severity::alarm, .text = "the disk is full"});
  EXPECT_TRUE(hears("the disk is full"));
  EXPECT_EQ(rings.front().run_id, ring::observer_of(second.ring()).info().run_id);
}

TEST_F(Previewing, EndsUpOnTheLastOfManyShortRuns) {
  int faults = 0;
  QObject::connect(&preview, &Preview::failed, [&faults] { ++faults; });
  for (std::uint32_t run = 0; run < 300; ++run) {
    FrameProducer brief = start(8 + run, 2);
    publish_flat(brief, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(run % 4));
    rings.poll();
    QCoreApplication::processEvents();
    brief.ring().finish();
  }
  FrameProducer last = start(4, 2);
  publish_flat(last, 2);
  ASSERT_TRUE(shows(2));
  EXPECT_EQ(shown().size(), QSize(4, 4));
  EXPECT_EQ(faults, 0);
  EXPECT_THAT(heard.toStdString(), testing::Not(testing::ContainsRegex("unreadable|died")));
}

TEST_F(Previewing, ARingDamagedUnderItsEyesIsCalledUnreadable) {
  FrameProducer producer = start(8, 4);
  publish_flat(producer, 1);
  ASSERT_TRUE(shows(1));
  ring::observer_of(producer.ring()).region()->producer().head.store(99);
  EXPECT_TRUE(hears("unreadable"));
  EXPECT_EQ(state_text(rings.front().state), "UNREADABLE");
}

TEST_F(Previewing, PictureToolsKeptInAProfileComeBack) {
  PictureTools picture_tools(preview);
  FrameProducer producer = start(8, 4);
  picture_tools.take_dark_frame();
  for (std::uint64_t id = 0; id < PictureTools::dark_frames; ++id) {
    publish_flat(producer, id);
    ASSERT_TRUE(shows(id));
  }
  ASSERT_TRUE(in_time([&] { return picture_tools.look().dark != nullptr; }));
  picture_tools.rotate_clockwise();
  picture_tools.flip_horizontally();
  picture_tools.set_crosshair(QPoint(3, 4));
  picture_tools.set_reference(QImage(8, 8, QImage::Format_Mono));
  picture_tools.keeper({.name = "aimed"})();

  PictureTools later(preview);
  later.apply(profile::load_profile("aimed").display);
  ASSERT_TRUE(in_time([&] { return later.look().dark && !later.reference().isNull(); }));
  EXPECT_EQ(later.look().dark->values.front(), 7.5);
  EXPECT_EQ(later.display().crosshair, (profile::PixelPosition{3, 4}));
  // Right turns to down, down to left, and the flip sends left to right.
  EXPECT_EQ(later.orientation().map(QPoint(2, 1)), QPoint(1, 2));
}

TEST_F(Previewing, ReviewOpensAtTimeZeroAndPlaysOnlyBetweenTheMarks) {
  const test::ScratchFolder folder;
  write_shot(folder / "shot", 3);
  preview.review(path_text(folder / "shot"));
  ASSERT_TRUE(shows(5));
  EXPECT_EQ(shown().shot_time, 0);
  EXPECT_FALSE(preview.reel()->complete);
  EXPECT_THAT(preview.reel()->gaps, testing::ElementsAre(9));

  preview.mark_in();
  preview.step(2);
  preview.mark_out();
  EXPECT_EQ(preview.marks(), (Extent{5, 8}));
  std::vector<std::uint64_t> played;
  QObject::connect(&preview, &Preview::picture_changed, [&] { played.push_back(shown().id); });
  preview.play(true);
  ASSERT_TRUE(in_time([&] { return played.size() > 8; }));
  EXPECT_THAT(played, testing::Each(testing::AnyOf(5, 6, 7)));
}

}  // namespace
}  // namespace ringside::ui
