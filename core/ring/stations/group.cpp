#include "core/ring/stations/group.hpp"

#include "core/os/errors.hpp"
#include "core/ring/stamped.hpp"

namespace ringside::ring {
namespace {

/// A group's key is a 56-bit FNV-1a hash of its name above its rules, so that founding it is one
/// compare-and-swap.
std::uint64_t name_bits(std::string_view name) noexcept {
  std::uint64_t hash = 0xCBF2'9CE4'8422'2325;
  for (const char letter : name)
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100'0000'01B3;
  return hash << 8U;
}

bool has_name(std::uint64_t key, std::string_view name) noexcept {
  return key != 0 && (key & ~std::uint64_t{0xFF}) == name_bits(name);
}

}  // namespace

Group Group::join(const Region& region, const ConsumerOptions& options) {
  const std::uint64_t wanted = name_bits(options.group) |
                               (static_cast<std::uint64_t>(options.on_death) << 4U) |
                               options.max_attempts;
  for (std::size_t index = 0; index < layout::most_groups; ++index) {
    std::uint64_t key = 0;
    if (region.control().group_keys[index].compare_exchange_strong(key, wanted) || key == wanted) {
      return {region, index};
    }
    if (has_name(key, options.group)) {
      throw bad_input("group {} has other rules for a worker's death: give every worker the same",
                      in_quotes(options.group));
    }
  }
  throw failure("ring {} has had {} groups, the most in one run: join one of them",
                in_quotes(region.info().name), layout::most_groups);
}

std::optional<Group> Group::find(const Region& region, std::string_view name) {
  for (std::size_t index = 0; index < layout::most_groups; ++index) {
    if (has_name(peek(region.control().group_keys[index]), name)) return Group(region, index);
  }
  return {};
}

Group::Group(const Region& region, std::size_t index)
    : mapping_(region.map_groups()),
      slots_(region.info().slots),
      words_(reinterpret_cast<layout::Word*>(mapping_.data()) + (index * slots_)) {
  mapping_.fault_in();
}

}  // namespace ringside::ring
