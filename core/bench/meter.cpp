#include "core/bench/meter.hpp"

#include <sys/resource.h>

#include <ctime>

namespace ringside::bench {
namespace {

thread_local std::uint64_t allocations_of_thread = 0;

std::uint64_t page_faults_of_thread() noexcept {
  rusage usage{};
  ::getrusage(RUSAGE_THREAD, &usage);
  return static_cast<std::uint64_t>(usage.ru_minflt + usage.ru_majflt);
}

Duration cpu_of_thread() noexcept {
  timespec used{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + Duration(used.tv_nsec);
}

}  // namespace

void count_allocation() noexcept { ++allocations_of_thread; }

void Meter::start() noexcept {
  cpu = cpu_of_thread();
  allocations = allocations_of_thread;
  started = Clock::now();
  page_faults = page_faults_of_thread();
  running.store(true);
}

void Meter::stop() noexcept {
  if (!running.exchange(false)) return;
  stopped = Clock::now();
  page_faults = page_faults_of_thread() - page_faults;
  allocations = allocations_of_thread - allocations;
  cpu = cpu_of_thread() - cpu;
}

}  // namespace ringside::bench
