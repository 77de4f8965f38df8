#include <fcntl.h>
#include <gmock/gmock.h>

#include <atomic>

#include "tests/core/recording/sample.hpp"
#include "tests/support/scratch.hpp"

namespace ringside::recording {
namespace {

/// Chunks of ten frames, each padded to one block.
struct DiskFaults : testing::Test {
  using File = Disk::File;

  test::ScratchFolder scratch;
  std::filesystem::path folder = scratch / "rec";
  std::shared_ptr<test::ScriptedDisk> disk = std::make_shared<test::ScriptedDisk>();
  WriterOptions options{.chunk_bytes = 500, .disk = disk};
};

TEST_F(DiskFaults, TheIndexNeverNamesPixelsThatAreNotSynced) {
  std::atomic<std::uint64_t> written = 0;
  std::uint64_t synced = 0;
  int commits = 0;
  disk->before_sync = [&](File file) {
    if (file == File::segment) synced = written;
    return 0;
  };
  disk->before_write = [&](File file, std::uint64_t offset, std::size_t bytes) {
    if (file == File::segment) written += 10;
    if (file == File::index && offset < std::size_t{30} * 128) {
      EXPECT_LE((offset + bytes) / 128, synced);
      ++commits;
    }
    return 0;
  };
  Writer writer(Folder::claim(folder), {.stream = {.image = test::sample_image}}, options);
  for (std::uint64_t id = 0; id < 30; ++id) {
    test::add_sample(writer, id);
    if (id % 10 != 9) continue;
    static_cast<void>(writer.room(forever));
    ASSERT_TRUE(test::eventually([&] { return writer.progress().frames == id + 1; }));
  }
  writer.finish({});
  EXPECT_EQ(commits, 3);
}

TEST_F(DiskFaults, AFailedWriteKeepsEarlierFramesAndRecordsTheRestAsLost) {
  disk->before_write = [](File file, std::uint64_t offset, std::size_t /*bytes*/) {
    return file == File::segment && offset >= std::size_t{3} * 4096 ? EIO : 0;
  };
  const Verdict verdict = test::write_samples(folder, 100, options);
  const Reader reader(folder);
  EXPECT_EQ(test::intact_ids(reader), test::sequences(0, 30));
  ASSERT_EQ(reader.gaps().size(), 1U);
  EXPECT_EQ(reader.gaps()[0].cause, GapCause::write_failed);
  EXPECT_EQ(reader.gaps()[0].count, 70U);
  EXPECT_EQ(verdict.end, End::failed);
  EXPECT_THAT(verdict.reason, testing::HasSubstr("input/output error"));
  EXPECT_EQ(reader.verdict().describe(), verdict.describe());
}

TEST_F(DiskFaults, PixelsWhoseSyncFailedAreNeverNamed) {
  disk->before_sync = [](File file) { return file == File::segment ? EIO : 0; };
  const Verdict verdict = test::write_samples(folder, 100, options);
  EXPECT_EQ(verdict.frames, 0U);
  EXPECT_EQ(verdict.missing, 100U);
  EXPECT_EQ(Reader(folder).verdict().describe(), verdict.describe());
}

TEST_F(DiskFaults, AnIndexThatCannotBeWrittenLeavesTheRecordingCutOff) {
  disk->before_write = [](File file, std::uint64_t /*offset*/, std::size_t /*bytes*/) {
    return file == File::index ? ENOSPC : 0;
  };
  const Verdict verdict = test::write_samples(folder, 100, options);
  EXPECT_EQ(verdict.missing, 100U);
  EXPECT_THAT(verdict.reason, testing::HasSubstr("free some space"));
  EXPECT_EQ(Reader(folder).verdict().describe(), "incomplete, 0 frames, cut off");
}

TEST_F(DiskFaults, ARecordingThatCannotBeBegunLeavesNothing) {
  disk->before_write = [](File /*file*/, std::uint64_t /*offset*/, std::size_t /*bytes*/) {
    return ENOSPC;
  };
  EXPECT_EQ(test::write_samples(folder, 100, options).missing, 100U);
  EXPECT_FALSE(std::filesystem::exists(folder));
}

TEST_F(DiskFaults, AFileSystemThatRefusesDirectWritesGetsBufferedOnes) {
  struct Refusing : Disk {
    ssize_t write(File file, int descriptor, std::span<const std::byte> bytes,
                  std::uint64_t offset) override {
      errno = EINVAL;
      if ((::fcntl(descriptor, F_GETFL) & O_DIRECT) != 0) return -1;
      return Disk::write(file, descriptor, bytes.first(std::min(bytes.size(), 333UL)), offset);
    }
  };
  options.disk = std::make_shared<Refusing>();
  EXPECT_TRUE(test::write_samples(folder, 100, options).complete());
  EXPECT_EQ(test::intact_ids(Reader(folder)), test::sequences(0, 100));
}

}  // namespace
}  // namespace ringside::recording
