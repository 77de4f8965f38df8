#include "ringside/frame.hpp"

#include <gmock/gmock.h>

#include <cstring>

#include "core/frame/header.hpp"
#include "tests/support/scratch.hpp"

namespace ringside {
namespace {

TEST(Frames, TheChecksumIsTheStandardCrc32) {
  const auto digits = std::as_bytes(std::span(std::string_view("123456789")));
  EXPECT_EQ(checksum(digits), 0xCBF43926U);
  EXPECT_EQ(checksum(digits.subspan(4), checksum(digits.first(4))), 0xCBF43926U);
}

TEST(Frames, StampLayoutAndStreamArriveWithAlignedPixels) {
  const test::RingName name;
  const StreamInfo stream{.image = {5, 3, PixelFormat::mono16, 16}, .details = R"({"a":1})"};
  auto producer = FrameProducer::create(name, stream, {.slots = 2, .alignment = 4096}, 100);
  auto consumer = FrameConsumer::attach(name);
  EXPECT_EQ(consumer.stream().details, stream.details);
  auto claim = producer.claim();
  EXPECT_EQ(claim->pixels().size(), 148U);
  claim->commit({.id = 7, .camera_time = Duration(9), .flags = frame_flag::camera_time});

  auto frame = consumer.next();
  const FrameView view = frame->view().value();
  EXPECT_EQ(view.image, stream.image);
  EXPECT_EQ(view.stamp.id, 7U);
  EXPECT_EQ(view.stamp.camera_time, Duration(9));
  EXPECT_EQ(view.pixels.size(), 48U);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(view.pixels.data()) % 4096, 0U);
  EXPECT_TRUE(view.checksum_matches());
}

TEST(Frames, AHeaderThatPromisesMoreThanItsBlockGivesNoView) {
  const frame::Header sound{
      .width = 8, .height = 8, .format = 0x01080001, .pixel_bytes = 64, .pixel_offset = 64};
  const auto has_view = [](const frame::Header& header) {
    std::array<std::byte, 128> block{};
    std::memcpy(block.data(), &header, sizeof header);
    return FrameView::of(block).has_value();
  };
  EXPECT_TRUE(has_view(sound));
  for (const auto field : {&frame::Header::width, &frame::Header::height, &frame::Header::stride,
                           &frame::Header::format, &frame::Header::pixel_offset}) {
    frame::Header spoilt = sound;
    spoilt.*field = 128;
    EXPECT_FALSE(has_view(spoilt));
  }
}

TEST(Frames, ARingOfPlainBytesIsRefused) {
  const test::RingName name;
  const auto producer = Producer::create(name, {.slots = 2, .max_size = 8});
  EXPECT_THAT(test::error_of([&] { (void)FrameConsumer::attach(name); }),
              testing::HasSubstr("does not carry frames"));
}

}  // namespace
}  // namespace ringside
