#include "ringside/types.hpp"

namespace ringside {
namespace {

template <class Enum, std::size_t count>
std::string_view name_among(Enum value, const char* const (&names)[count]) noexcept {
  const auto index = static_cast<std::size_t>(value);
  return index < count ? names[index] : "unknown";
}

}  // namespace

std::string_view to_string(Overflow overflow) noexcept {
  return name_among(overflow, {"block", "drop"});
}

std::string_view to_string(Delivery delivery) noexcept {
  return name_among(delivery, {"ordered", "holding", "latest"});
}

std::string_view to_string(Wait wait) noexcept {
  return name_among(wait, {"spin", "yield", "futex", "adaptive"});
}

std::string_view to_string(End end) noexcept {
  return name_among(end, {"running", "finished", "stopped", "failed", "producer_lost"});
}

std::string_view to_string(DropCause cause) noexcept {
  return name_among(cause, {"ring_full", "incomplete", "camera_gap", "too_large", "relay_missed",
                            "unaligned", "link"});
}

}  // namespace ringside
