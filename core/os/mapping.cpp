#include "core/os/mapping.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <boost/interprocess/mapped_region.hpp>
#include <cerrno>

#include "core/base/errors.hpp"
#include "core/base/units.hpp"

namespace ringside::os {
namespace {

namespace bip = boost::interprocess;

/// Boost maps anything that has this member; its own types can only open a file by name.
struct MappableFile {
  int descriptor;
  [[nodiscard]] bip::mapping_handle_t get_mapping_handle() const {
    return bip::ipcdetail::mapping_handle_from_file_handle(descriptor);
  }
};

Error cannot_map(std::size_t size, int code) {
  return failure("cannot map {} of shared memory ({}): use a smaller ring or raise ulimit -v",
                 format_size(size), errno_text(code));
}

/// Takes addresses that lie in their huge pages as the file's bytes from `offset` lie in theirs.
void* take_addresses_like(std::uint64_t offset, std::size_t size) {
  void* const room =
      ::mmap(nullptr, size + huge_page_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) throw cannot_map(size, errno);
  const std::size_t lead = (offset - reinterpret_cast<std::uintptr_t>(room)) % huge_page_size;
  std::byte* const start = static_cast<std::byte*>(room) + lead;
  if (lead != 0) ::munmap(room, lead);
  ::munmap(start + round_up(size, page_size()), huge_page_size - lead);
  return start;
}

}  // namespace

std::size_t page_size() noexcept { return bip::mapped_region::get_page_size(); }

void fault_in(std::span<std::byte> bytes, Protection protection) noexcept {
  // MADV_POPULATE_WRITE and MADV_POPULATE_READ, which glibc names only since 2.35.
  const int advice = protection == Protection::writable ? 23 : 22;
  if (::madvise(bytes.data(), bytes.size(), advice) == 0 || errno != EINVAL) return;
  // Kernels before 5.14 lack that advice.
  for (std::size_t page = 0; page < bytes.size(); page += page_size()) {
    [[maybe_unused]] const std::byte touched = *static_cast<volatile std::byte*>(&bytes[page]);
  }
}

Mapping::Mapping(int descriptor, std::uint64_t offset, std::size_t size, Protection protection)
    : size_(size), protection_(protection) {
  const auto mode = protection == Protection::writable ? bip::read_write : bip::read_only;
  void* const place = size >= huge_page_size ? take_addresses_like(offset, size) : nullptr;
  try {
    region_ = std::make_unique<bip::mapped_region>(
        MappableFile{descriptor}, mode, static_cast<bip::offset_t>(offset), size, place,
        place != nullptr ? MAP_FIXED : bip::default_map_options);
  } catch (const bip::interprocess_exception& error) {
    if (place != nullptr) ::munmap(place, size);
    throw cannot_map(size, error.get_native_error());
  }
  data_ = static_cast<std::byte*>(region_->get_address());
}

Mapping::Mapping(Mapping&&) noexcept = default;
Mapping& Mapping::operator=(Mapping&&) noexcept = default;
Mapping::~Mapping() = default;

bool Mapping::make_pages_huge() const noexcept {
  constexpr int collapse = 25;  // MADV_COLLAPSE, which glibc names only from 2.37.
  // EAGAIN: some page was busy, and only its 2 MiB stay as they are.
  return ::madvise(data_, size_, collapse) == 0 || errno == EAGAIN;
}

// Sanitizers turn the library's mlock into nothing.
bool Mapping::lock() const noexcept { return ::syscall(SYS_mlock, data_, size_) == 0; }

MirroredMapping::MirroredMapping(int descriptor, std::uint64_t offset, std::size_t size,
                                 std::size_t overhang, Protection protection)
    : whole_(descriptor, offset, size + round_up(overhang, page_size()), protection) {
  // The mirror replaces the end of the mapping, which still owns the whole range. A second
  // mapped_region would unmap its part again, by which time another thread may have been given it.
  const int access = protection == Protection::writable ? PROT_READ | PROT_WRITE : PROT_READ;
  if (::mmap(whole_.data() + size, whole_.size() - size, access, MAP_SHARED | MAP_FIXED, descriptor,
             static_cast<off_t>(offset)) == MAP_FAILED) {
    throw cannot_map(whole_.size(), errno);
  }
}

}  // namespace ringside::os
