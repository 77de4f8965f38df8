#include "tests/support/scratch.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "core/ring/name.hpp"

namespace ringside::test {
namespace {

std::string unique_name() {
  static std::atomic<int> made{0};
  return "test-" + std::to_string(::getpid()) + "-" + std::to_string(made++);
}

}  // namespace

RingName::RingName() : name_(unique_name()) {}

RingName::~RingName() {
  std::error_code absent;
  std::filesystem::remove(ring::path_of(name_), absent);
}

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() / ("ringside-" + unique_name())) {
  std::filesystem::remove_all(path_);
  std::filesystem::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code absent;
  std::filesystem::remove_all(path_, absent);
}

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace ringside::test
