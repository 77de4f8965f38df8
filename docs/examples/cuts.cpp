// Publishes cuts of two streams, and reads one of the two.

#include <algorithm>
#include <iostream>
#include <ringside/cut.hpp>

int main(int argc, char** argv) try {
  const std::string ring = argc > 1 ? argv[1] : "example-cuts";
  const ringside::StreamInfo stream{
      .planes = {{"top", {.width = 640, .height = 480}},
                 {"side", {.width = 200, .height = 200, .format = ringside::PixelFormat::mono16}}}};
  auto producer = ringside::CutProducer::create(ring, stream, {.slots = 5});
  auto consumer = ringside::FrameConsumer::attach(ring);

  for (std::uint64_t id = 0; id < 3; ++id) {
    auto cut = producer.claim();
    if (!cut) break;
    std::ranges::fill(cut->pixels(0), std::byte{10});
    std::ranges::fill(cut->pixels(1), std::byte{20});
    cut->commit({.id = id});
  }
  producer.ring().finish();

  const std::size_t side = ringside::plane_named(consumer.stream(), "side");
  while (auto frame = consumer.next()) {
    const auto cut = frame->view();
    const auto plane = cut ? ringside::plane_of(consumer.stream(), *cut, side) : std::nullopt;
    const bool sound = plane && plane->checksum_matches();
    if (frame->release() && sound) {
      std::cout << "cut " << plane->stamp.id << ": " << plane->pixels.size() << " bytes\n";
    }
  }
  return consumer.ring().ledger().received == 3 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
