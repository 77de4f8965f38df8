// Merges Mono8 rings, bins them and inverts them: relay TO FROM [FROM...]

#include <algorithm>
#include <iostream>
#include <ringside/relay.hpp>

int main(int argc, char** argv) try {
  if (argc < 3) throw ringside::Error("usage: relay TO FROM [FROM...]");
  ringside::Relay relay({
      .from = {argv + 2, argv + argc},
      .to = argv[1],
      .bin = 2,
      .transform =
          [](const ringside::FrameView& frame, std::span<std::byte> out) {
            std::ranges::transform(frame.pixels, out.begin(), [](std::byte in) { return ~in; });
          },
      .min_consumers = 1,
  });
  const ringside::RelayReport report = relay.run();
  std::cout << report.published << " published, " << report.dropped.total() << " dropped\n";
  return report.end == ringside::End::finished ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
