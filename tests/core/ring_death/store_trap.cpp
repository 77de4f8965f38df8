#include "tests/core/ring_death/store_trap.hpp"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <vector>

namespace ringside::test {
namespace {

// The pages are read-only. Each store faults, is let through for one instruction, and traps again.
int stores_left = 0;
std::vector<const void*> trapped_pages;

void protect_pages(int access) {
  const auto page_size = static_cast<std::uintptr_t>(::getpagesize());
  for (const void* address : trapped_pages) {
    const char* byte = static_cast<const char*>(address);
    ::mprotect(const_cast<char*>(byte - (reinterpret_cast<std::uintptr_t>(byte) % page_size)),
               page_size, access);
  }
}

void on_store_or_step(int signal, siginfo_t* /*info*/, [[maybe_unused]] void* context) {
  const bool store = signal == SIGSEGV;
  if (store && stores_left-- == 0) (void)::raise(SIGKILL);
  protect_pages(store ? PROT_READ | PROT_WRITE : PROT_READ);
#ifdef __x86_64__
  constexpr greg_t single_step = 0x100;
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  flags = store ? flags | single_step : flags & ~single_step;
#endif
}

}  // namespace

void die_after_stores(int stores, std::initializer_list<const void*> pages) {
  stores_left = stores;
  trapped_pages = pages;
  struct sigaction action{};
  action.sa_sigaction = on_store_or_step;
  action.sa_flags = SA_SIGINFO;
  ::sigaction(SIGSEGV, &action, nullptr);
  ::sigaction(SIGTRAP, &action, nullptr);
  protect_pages(PROT_READ);
}

}  // namespace ringside::test
