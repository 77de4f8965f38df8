#include "core/files/modules/hdf5/hdf5_stack.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/base/units.hpp"
#include "core/files/read/complaints.hpp"

namespace ringside::files {
namespace {

/// NetCDF's conventions give the stored numbers another meaning, which frames do not carry.
void note_netcdf_packing(const Hdf5Object& stack, const ClipOptions& options) {
  const double scale = stack.number("scale_factor").value_or(1);
  const double offset = stack.number("add_offset").value_or(0);
  if (scale != 1 || offset != 0) {
    warn(options,
         fmt::format("{} is replayed as stored, without its scale_factor and add_offset: "
                     "to measure its values, calibrate with gain = {:.7g} and offset = {:.7g}",
                     stack.name(), scale, offset));
  }
  for (const char* key : {"_FillValue", "missing_value"}) {
    const std::optional<double> blank = stack.number(key);
    if (blank && !std::isnan(*blank)) return note_blanks(stack.name(), key, *blank, options);
  }
}

}  // namespace

Hdf5Stack::Hdf5Stack(const Hdf5Object& stack, const ClipOptions& options) : name_(stack.name()) {
  const Hdf5Object found = stack.resolved();
  // The array opens the dataset with properties of its own, so nothing else may have it open.
  Hdf5Handle dataset = found.dataset();
  if (!dataset) throw damaged(name_, hdf5_reason());
  const StoredSample sample = choose_memory_type(std::exchange(dataset, Hdf5Handle()).get());
  array_ = Hdf5Array::open(found);
  shape_ = shape_of_stack(found, array_->lengths(), sample, options);
  info_.image = shape_.image.layout(name_);
  info_.frames = frames_to_replay(name_, shape_.frames, shape_.frames, options);
  leave_out_unwritten(options);
  note_netcdf_packing(found, options);
}

ClipFrame Hdf5Stack::read(std::uint64_t index, std::span<std::byte> pixels) {
  if (!holds(index)) {
    std::ranges::fill(pixels, std::byte{});
    return {.damaged = true};
  }
  const bool in_order = shape_.order == AxisOrder::rows_columns_channels;
  if (in_order && shape_.image.is_plain()) {
    read_stored_frame(index, pixels.data());
    return {};
  }
  stored_.resize(shape_.image.size());
  read_stored_frame(index, stored_.data());
  if (!in_order) {
    ordered_.resize(stored_.size());
    shape_.reorder(stored_.data(), ordered_.data());
  }
  shape_.image.decode(name_, in_order ? stored_ : ordered_, pixels);
  return {};
}

StoredSample Hdf5Stack::choose_memory_type(hid_t dataset) {
  Hdf5Handle stored(H5Dget_type(dataset));
  const bool is_enum = H5Tget_class(stored.get()) == H5T_ENUM;  // As h5py stores booleans.
  if (is_enum) stored = Hdf5Handle(H5Tget_super(stored.get()));
  const H5T_class_t kind = H5Tget_class(stored.get());
  if (kind == H5T_INTEGER || kind == H5T_FLOAT)
    memory_type_ = Hdf5Handle(H5Tget_native_type(stored.get(), H5T_DIR_ASCEND));
  if (!memory_type_) throw unsupported(name_, "numbers of an unknown type");
  fill_.resize(H5Tget_size(memory_type_.get()));
  H5Pget_fill_value(Hdf5Handle(H5Dget_create_plist(dataset)).get(), memory_type_.get(),
                    fill_.data());
  StoredSample sample{.bits = static_cast<unsigned>(fill_.size() * 8)};
  if (kind == H5T_FLOAT) {
    sample.kind = StoredSample::Kind::real;
  } else if (H5Tget_sign(stored.get()) == H5T_SGN_2 && !is_enum) {
    sample.kind = StoredSample::Kind::integer;
  }
  return sample;
}

Hdf5Handle Hdf5Stack::selection_of(std::uint64_t index) const {
  const Hdf5Lengths& lengths = array_->lengths();
  Hdf5Lengths start(lengths.size());
  Hdf5Lengths count = lengths;
  for (std::size_t axis = shape_.frame_axes; axis-- > 0; index /= lengths[axis]) {
    start[axis] = index % lengths[axis];
    count[axis] = 1;
  }
  Hdf5Handle space = array_->space();
  H5Sselect_hyperslab(space.get(), H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
  return space;
}

void Hdf5Stack::read_stored_frame(std::uint64_t index, std::byte* values) {
  Hdf5Lengths lengths = array_->lengths();
  std::fill_n(lengths.begin(), shape_.frame_axes, 1);
  const Hdf5Handle memory(
      H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr));
  array_->read(memory_type_.get(), memory.get(), selection_of(index).get(), values);
}

bool Hdf5Stack::is_blank(std::uint64_t index) {
  if (!holds(index)) return true;
  std::vector<std::byte> values(shape_.image.size());
  read_stored_frame(index, values.data());
  return std::ranges::equal(fill_, std::span(values).first(fill_.size())) &&
         std::equal(values.begin() + std::ssize(fill_), values.end(), values.begin());
}

/// Halves the search, as a scan may plan billions of frames, and then looks a long way past a hole.
std::uint64_t Hdf5Stack::end_of_written() {
  constexpr std::uint64_t look_ahead = 65'536;
  if (holds(shape_.frames - 1)) return shape_.frames;
  std::uint64_t end =
      *std::ranges::partition_point(std::views::iota(std::uint64_t{0}, shape_.frames - 1),
                                    [this](std::uint64_t index) { return holds(index); });
  for (std::uint64_t index = end; index < std::min(shape_.frames, end + look_ahead); ++index) {
    if (holds(index)) end = index + 1;
  }
  return end;
}

void Hdf5Stack::leave_out_unwritten(const ClipOptions& options) {
  std::uint64_t& frames = info_.frames;
  if (array_->whole() && holds(frames - 1)) {
    // Space that was set aside in one piece does not show how far the writing got.
    constexpr std::uint64_t largest_trial = std::uint64_t{256} << 20U;
    if (frames > 1 && shape_.image.size() <= largest_trial && is_blank(frames - 1) &&
        !is_blank(0)) {
      warn(options,
           fmt::format("{} ends in blank frames: if its scan was aborted, they are not data",
                       name_));
    }
    return;
  }
  frames = end_of_written();
  if (frames == 0)
    throw bad_input("no frame of {} was ever written: choose another file or dataset", name_);
  if (frames == shape_.frames) {
    warn(options,
         fmt::format("{} was not written in full: the frames that it lacks count as dropped",
                     name_));
    return;
  }
  for (hsize_t padding = 1; padding < array_->chunk_depth() && frames > 1 && is_blank(frames - 1);
       ++padding)
    --frames;
  warn(options,
       fmt::format("{} was written only as far as {} of its {} frames: the rest are left out",
                   name_, format_count(frames), format_count(shape_.frames)));
}

}  // namespace ringside::files
