// What a group does with a block that kills its workers: dead_workers RING

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <ringside/consumer.hpp>
#include <ringside/producer.hpp>

namespace {

using ringside::Consumer;
using ringside::OnDeath;

/// Runs one worker, in a process of its own, until it has caught up. False if block 1 killed it.
bool worker_survives(const char* ring, const ringside::ConsumerOptions& options) {
  if (::fork() == 0) {
    auto worker = Consumer::attach(ring, options);
    while (worker.ledger().pending != 0) {
      auto block = worker.next(std::chrono::milliseconds(10));
      if (block && block->sequence() == 1) static_cast<void>(std::raise(SIGKILL));
    }
    ::_exit(0);
  }
  int status = 0;
  ::wait(&status);
  return WIFEXITED(status);
}

void show(const char* ring, const char* choice, OnDeath on_death) {
  auto producer = ringside::Producer::create(ring, {.slots = 8, .max_size = 100});
  auto stage = Consumer::attach(ring, {.after = "fit"});
  for (int number = 0; number < 3; ++number) producer.claim(100)->commit();

  const ringside::ConsumerOptions fitting{
      .from_start = true, .group = "fit", .on_death = on_death, .max_attempts = 3};
  int deaths = 0;
  while (!worker_survives(ring, fitting)) ++deaths;
  producer.finish();

  std::cout << choice << ": " << deaths << " died, and the next stage got";
  while (auto block = stage.next()) std::cout << ' ' << block->sequence();
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw ringside::Error("usage: dead_workers RING");
  show(argv[1], "retry", OnDeath::retry);
  show(argv[1], "pass_on", OnDeath::pass_on);
  show(argv[1], "discard", OnDeath::discard);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
