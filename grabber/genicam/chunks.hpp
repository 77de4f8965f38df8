#pragma once

#include <bit>

#include "grabber/genicam/features.hpp"

namespace ringside::grabber {

struct Chunk {
  std::uint64_t id;
  std::span<const std::byte> bytes;
};

/// Follows the tags that GigE Vision and USB3 Vision put after each chunk, from the last one back.
void split_chunks(std::span<const std::byte> payload, std::endian tags, std::vector<Chunk>& chunks);

/// Works out a frame's readings from its chunks. It has a copy of the camera's description to
/// itself, so it neither waits for the camera nor disturbs the thread that controls it.
class ChunkReader {
 public:
  /// Has the camera send the chunks that hold readings. Null if it has none.
  [[nodiscard]] static std::unique_ptr<ChunkReader> enable(const Features& camera);

  [[nodiscard]] const std::vector<ReadingInfo>& readings() const noexcept { return readings_; }
  /// A reading whose chunk is absent is NaN.
  void read(std::span<const Chunk> chunks, std::span<double> values);

 private:
  void describe(const Features& camera);
  void add(const ReadingInfo& reading, const std::string& feature);
  [[nodiscard]] std::string fetch(std::uint64_t address, std::span<std::byte> bytes);

  std::vector<ReadingInfo> readings_;
  std::vector<ArvGcNode*> nodes_;
  std::vector<std::uint64_t> ids_;  ///< Of the chunk in each window of addresses.
  std::span<const Chunk> chunks_;
  ArvDevice* camera_ = nullptr;  ///< Only while it is set up.
  /// The camera's, as they were during the set-up.
  std::map<std::pair<std::uint64_t, std::size_t>, std::vector<std::byte>> registers_;
  Owned<ArvDevice> copy_;
};

}  // namespace ringside::grabber
