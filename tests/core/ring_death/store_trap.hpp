#pragma once

#include <initializer_list>

namespace ringside::test {

#ifdef __x86_64__
inline constexpr bool can_trap_stores = true;
#else
inline constexpr bool can_trap_stores = false;
#endif

/// Lets this process make `stores` more stores to the pages at these addresses, and sends it
/// SIGKILL just before the next.
void die_after_stores(int stores, std::initializer_list<const void*> pages);

}  // namespace ringside::test
