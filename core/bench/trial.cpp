#include "core/bench/trial.hpp"

#include "core/bench/bare_link.hpp"
#include "core/bench/harness.hpp"
#include "core/bench/locked_link.hpp"
#include "core/bench/ring_link.hpp"

namespace ringside::bench {

Sample measure(const Trial& trial) {
  switch (trial.transport) {
    case Transport::bare:
      return measure_over<BareLink>(trial);
    case Transport::condition_variable:
      return measure_over<LockedLink>(trial);
    case Transport::ringside:
      break;
  }
  return measure_over<RingLink>(trial);
}

}  // namespace ringside::bench
