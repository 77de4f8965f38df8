#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <fstream>

#include "core/recording/format.hpp"
#include "core/recording/reader.hpp"

namespace {

namespace fs = std::filesystem;
namespace recording = ringside::recording;

/// A recording of 8x4 Mono16 frames, as in the seeds, with an index that can be swapped.
struct FuzzedRecording {
  FuzzedRecording() {
    std::string name = fs::temp_directory_path() / "ringside-fuzz-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) std::abort();
    folder = name;
    std::ofstream(folder / "recording.json")
        << recording::to_text({.stream = {.image = {8, 4, ringside::PixelFormat::mono16}}});
    fs::create_symlink("/proc/self/fd/" + std::to_string(index), folder / "index.bin");
    // The input is its own pixels too, so the fuzzer reaches the decompression.
    fs::create_symlink("index.bin", folder / "pixels-000000.bin");
    std::ofstream(folder / "pixels-000001.bin") << std::string(5000, '\0');
  }
  FuzzedRecording(const FuzzedRecording&) = delete;
  FuzzedRecording& operator=(const FuzzedRecording&) = delete;
  ~FuzzedRecording() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  fs::path folder;
  int index = ::memfd_create("index", 0);
};

}  // namespace

// Any index opens, names no more frames than it has records, and reads within its bounds.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const FuzzedRecording fuzzed;
  std::vector<std::uint8_t> bytes(data, data + size);
  // No fuzzer guesses a checksum, so all are made right but those that end in 0xFF.
  for (std::size_t at = 0; at + recording::format::record_size <= size; at += 128) {
    recording::format::Record record;
    std::memcpy(&record, &bytes[at], sizeof record);
    if (record.crc >> 24U != 0xFF) record.seal();
    std::memcpy(&bytes[at], &record, sizeof record);
  }
  if (::ftruncate(fuzzed.index, 0) != 0 || ::pwrite(fuzzed.index, bytes.data(), size, 0) < 0) {
    std::abort();
  }

  const recording::Reader reader(fuzzed.folder);
  if (reader.frame_count() > size / recording::format::record_size) std::abort();
  const auto frames = reader.frames(0, size);
  std::vector<std::byte> pixels(frames.size() * reader.manifest().stream.image.size());
  static_cast<void>(reader.read(frames, pixels));
  static_cast<void>(reader.verdict().describe() + reader.time_base().describe());
  if (reader.first_frame_at({}) > reader.frame_count()) std::abort();
  return 0;
}
