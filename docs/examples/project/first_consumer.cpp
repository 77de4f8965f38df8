// Prints the id and the mean of each Mono8 frame of a ring.
#include <iostream>
#include <ringside/frame.hpp>

int main(int argc, char** argv) try {
  auto frames = ringside::FrameConsumer::attach(argc > 1 ? argv[1] : "main", {.name = "mean"});
  while (auto frame = frames.next()) {
    const auto view = frame->view();
    if (!view) continue;
    double sum = 0;
    for (const std::byte pixel : view->pixels) sum += std::to_integer<int>(pixel);
    const double mean = sum / static_cast<double>(view->pixels.size());
    // Use the result only if the frame was not overwritten meanwhile.
    if (frame->release()) std::cout << view->stamp.id << ' ' << mean << '\n';
  }
  return frames.ring().end() == ringside::End::finished ? 0 : 3;
} catch (const ringside::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
