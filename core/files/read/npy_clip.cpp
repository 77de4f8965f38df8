// NumPy's .npy, versions 1 to 3: a Python dictionary as text, then the array.

#include "core/base/text.hpp"
#include "core/files/read/array_shape.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/file_clip.hpp"
#include "core/files/read/header_text.hpp"
#include "core/files/read/mapped_file.hpp"

namespace ringside::files {
namespace {

struct NpyHeader {
  StoredSample sample;
  std::vector<std::uint64_t> lengths;
  bool fortran_order = false;
  std::uint64_t data_offset = 0;
};

/// The text from the key's value to the end of the dictionary.
std::string_view npy_value(std::string_view name, std::string_view dictionary,
                           std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) throw damaged(name, fmt::format("it gives no {}", key));
  return trimmed(dictionary.substr(colon + 1));
}

StoredSample npy_sample(std::string_view name, std::string_view value) {
  if (!value.starts_with('\'') && !value.starts_with('"')) throw unsupported(name, "records");
  const std::string_view type = value.substr(1, value.find(value[0], 1) - 1);
  const std::size_t letter = type.find_first_not_of("<>|=");
  const auto bytes = letter < type.size() ? count_in(type.substr(letter + 1)) : std::nullopt;
  if (!bytes || std::string_view("buif").find(type[letter]) == std::string_view::npos ||
      *bytes > 8 || !std::has_single_bit(*bytes)) {
    throw unsupported(name, fmt::format("values of type {}", type.substr(0, 16)));
  }
  StoredSample sample{.bits = static_cast<unsigned>(*bytes * 8), .big_endian = type[0] == '>'};
  if (type[letter] == 'i') sample.kind = StoredSample::Kind::integer;
  if (type[letter] == 'f') sample.kind = StoredSample::Kind::real;
  return sample;
}

std::vector<std::uint64_t> npy_lengths(std::string_view name, std::string_view value) {
  const std::size_t close = value.find(')');
  if (!value.starts_with('(') || close == std::string_view::npos) {
    throw damaged(name, "its shape is not a tuple");
  }
  std::vector<std::uint64_t> lengths;
  for (std::string_view rest = value.substr(1, close - 1); !trimmed(rest).empty();) {
    const std::size_t comma = std::min(rest.find(','), rest.size());
    std::string_view item = trimmed(rest.substr(0, comma));
    if (item.ends_with('L')) item.remove_suffix(1);  // Python 2's long integers.
    const std::optional<std::uint64_t> length = count_in(item);
    if (!length) throw damaged(name, "its shape is not of whole numbers");
    lengths.push_back(*length);
    rest.remove_prefix(std::min(comma + 1, rest.size()));
  }
  return lengths;
}

NpyHeader read_npy_header(const InputFile& file) {
  constexpr std::uint64_t longest_dictionary = 1U << 20U;
  const Fields prefix = file.fields(0, 12);
  const std::size_t width = prefix.get<std::uint8_t>(6) == 1 ? 2 : 4;
  const std::uint64_t length = prefix.number(8, width, false);
  if (length > longest_dictionary) throw damaged(file.name(), "its header is too long");
  if (!file.holds(8 + width, length)) throw cut_off(file.name());
  const Fields text = file.fields(8 + width, length);
  const auto value = [&](std::string_view key) {
    return npy_value(file.name(), text.bytes(), key);
  };
  return {.sample = npy_sample(file.name(), value("descr")),
          .lengths = npy_lengths(file.name(), value("shape")),
          .fortran_order = value("fortran_order").starts_with("True"),
          .data_offset = 8 + width + length};
}

class NpyClip final : public FileClip {
 public:
  NpyClip(InputFile file, const ClipOptions& options)
      : name_(file.name()),
        header_(read_npy_header(file)),
        shape_(frames_of_array(name_, header_.lengths, header_.sample, options)) {
    info_.kind = "NumPy array";
    info_.mapped = !header_.fortran_order;
    info_.image = shape_.image.layout(name_);
    const std::uint64_t bytes = shape_.image.size();
    std::uint64_t held = file.room_for(header_.data_offset, bytes, bytes);
    // In Fortran order every frame has pixels at the very end.
    if (header_.fortran_order && held < shape_.frames) held = 0;
    info_.frames = frames_to_replay(name_, shape_.frames, held, options);
    file_ = std::make_unique<MappedFile>(std::move(file));
  }

  ClipFrame read(std::uint64_t index, std::span<std::byte> pixels) override {
    const std::uint64_t bytes = shape_.image.size();
    if (header_.fortran_order) {
      gather(index);
      shape_.image.decode(name_, gathered_, pixels);
    } else {
      file_->visit(header_.data_offset + (index * bytes), bytes,
                   [&](std::span<const std::byte> in) { shape_.image.decode(name_, in, pixels); });
    }
    return {};
  }

 private:
  /// Collects a frame that is spread over the whole file, a column of one channel at a time.
  void gather(std::uint64_t index) {
    std::uint64_t position = 0;
    for (std::size_t axis = shape_.frame_axes; axis-- > 0;) {
      position = (position * header_.lengths[axis]) + (index % header_.lengths[axis]);
      index /= header_.lengths[axis];
    }
    const StoredImage& image = shape_.image;
    const std::uint64_t bytes = image.sample.bits / 8;
    const std::uint64_t column_bytes = image.height * shape_.frames * bytes;
    gathered_.resize(image.size());
    for (std::uint64_t column = 0; column < image.width * image.channels; ++column) {
      const std::uint64_t in_row = (column % image.width * image.channels) + (column / image.width);
      file_->visit(header_.data_offset + (column * column_bytes), column_bytes,
                   [&](std::span<const std::byte> stored) {
                     for (std::uint64_t y = 0; y < image.height; ++y) {
                       std::memcpy(&gathered_[(y * image.bytes_in_row()) + (in_row * bytes)],
                                   &stored[((y * shape_.frames) + position) * bytes], bytes);
                     }
                   });
    }
  }

  std::string name_;
  NpyHeader header_;
  ArrayShape shape_;
  std::unique_ptr<MappedFile> file_;
  std::vector<std::byte> gathered_;
};

}  // namespace

ClipPointer open_if_npy(InputFile& file, const Fields& start, const ClipOptions& options) {
  if (!start.bytes().starts_with("\x93NUMPY")) return nullptr;
  return std::make_unique<NpyClip>(std::move(file), options);
}

}  // namespace ringside::files
