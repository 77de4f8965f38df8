#include "core/files/modules/hdf5/hdf5_filters.hpp"
#include "core/files/modules/hdf5/hdf5_search.hpp"
#include "core/files/modules/hdf5/hdf5_stack.hpp"
#include "core/files/modules/hdf5/hdf5_times.hpp"
#include "core/files/modules/hdf5/hdf5_writer.hpp"
#include "core/files/modules/modules.hpp"
#include "core/files/read/details.hpp"
#include "core/files/read/joined_clip.hpp"

namespace ringside::files {
namespace {

/// A stack in one dataset, or in the parts that a master file links to.
class Hdf5Clip final : public JoinedClip {
 public:
  Hdf5Clip(const InputFile& file, const ClipOptions& options)
      : root_{std::make_shared<const Hdf5File>(file.path())} {
    const std::vector<Hdf5Object> stacks = choose_stack(root_, options);
    const ClipOptions quiet = with_few_warnings(options);
    std::uint64_t planned = 0;
    for (const Hdf5Object& stack : stacks) {
      auto part = std::make_unique<Hdf5Stack>(stack, quiet);
      add_part(stack.path, part->info());
      planned += part->planned();
      if (stacks.size() == 1) only_ = std::move(part);
    }
    info_.kind = "HDF5";
    time_of_ = time_hdf5_stack(stacks[0], planned, info_, options);
    add_detail(info_, "values",
               stacks[0].text("values").starts_with("not linear") ? stacks[0].text("values") : "");
    add_detail(info_, "dataset", stacks[0].path);
    if (stacks.size() > 1) add_detail(info_, "parts", static_cast<double>(stacks.size()));
  }

  ClipFrame read(std::uint64_t index, std::span<std::byte> pixels) override {
    silence_hdf5();
    ClipFrame frame = JoinedClip::read(index, pixels);
    if (time_of_ && !frame.damaged) frame.time = time_of_(index);
    return frame;
  }

 private:
  ClipPointer open_part(const std::string& name) override {
    return only_ ? std::move(only_) : std::make_unique<Hdf5Stack>(root_.at(name), ClipOptions{});
  }

  Hdf5Object root_;
  /// Opening a virtual dataset takes a look at all its files, so once is enough.
  ClipPointer only_;
  TimeOfFrame time_of_;
};

ClipPointer open_hdf5(InputFile& file, const Fields& /*start*/, const ClipOptions& options) {
  silence_hdf5();
  register_hdf5_filters();
  return std::make_unique<Hdf5Clip>(file, options);
}

}  // namespace

RINGSIDE_MODULE(FormatModule){.open = open_hdf5, .write = write_nexus};

}  // namespace ringside::files
