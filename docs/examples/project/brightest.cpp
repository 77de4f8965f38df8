// Prints the id and the largest byte of each frame of a ring.
#include <algorithm>
#include <iostream>
#include <ringside/frame.hpp>

int main(int argc, char** argv) try {
  auto frames = ringside::FrameConsumer::attach(argc > 1 ? argv[1] : "main", {.name = "brightest"});
  while (auto frame = frames.next()) {
    const auto view = frame->view();
    if (!view) continue;
    const int peak = std::to_integer<int>(std::ranges::max(view->pixels));
    if (frame->release()) std::cout << view->stamp.id << ' ' << peak << '\n';
  }
  return frames.ring().end() == ringside::End::finished ? 0 : 3;
} catch (const ringside::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
