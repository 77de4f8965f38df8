#include <cstdlib>

#include "core/recording/manifest.hpp"

// Any bytes are either refused as bad input, or a recording.json that survives being saved.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace recording = ringside::recording;
  recording::Manifest manifest;
  try {
    manifest = recording::parse_manifest({reinterpret_cast<const char*>(data), size});
  } catch (const ringside::Error& error) {
    if (error.kind() != ringside::Error::Kind::bad_input) std::abort();
    return 0;
  }
  const std::string saved = recording::to_text(manifest);
  if (recording::to_text(recording::parse_manifest(saved)) != saved) std::abort();
  return 0;
}
