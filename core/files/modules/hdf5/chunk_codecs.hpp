#pragma once

#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>

// The compressions that detectors use in HDF5, which HDF5 itself leaves to plug-ins.
namespace ringside::files {

struct ExpandedChunk {
  struct Free {
    void operator()(char* memory) const noexcept { std::free(memory); }  // NOLINT(*-no-malloc)
  };

  /// From malloc, as HDF5 frees it. Null for a damaged chunk.
  std::unique_ptr<char, Free> bytes{};
  std::size_t size = 0;
};

struct ChunkCodec {
  int filter;  ///< Its number in The HDF Group's register.
  const char* name;
  /// Takes the filter's parameters, as the dataset stores them. Gives at most `most` bytes.
  ExpandedChunk (*expand)(std::string_view stored, std::span<const unsigned> parameters,
                          std::size_t most);
};

[[nodiscard]] std::span<const ChunkCodec> chunk_codecs();

}  // namespace ringside::files
