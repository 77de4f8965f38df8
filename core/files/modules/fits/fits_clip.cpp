#include <fitsio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/files/modules/modules.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/details.hpp"
#include "core/files/read/file_clip.hpp"
#include "core/files/read/header_text.hpp"
#include "core/files/read/timing.hpp"

namespace ringside::files {
namespace {

struct FitsType {
  int image;  ///< What holds the values once they are scaled.
  int memory;
  StoredSample sample;
};

constexpr auto fits_types = [] {
  using enum StoredSample::Kind;
  return std::to_array<FitsType>({{BYTE_IMG, TBYTE, {natural, 8}},
                                  {SBYTE_IMG, TSBYTE, {integer, 8}},
                                  {USHORT_IMG, TUSHORT, {natural, 16}},
                                  {SHORT_IMG, TSHORT, {integer, 16}},
                                  {ULONG_IMG, TUINT, {natural, 32}},
                                  {LONG_IMG, TINT, {integer, 32}},
                                  {ULONGLONG_IMG, TULONGLONG, {natural, 64}},
                                  {LONGLONG_IMG, TLONGLONG, {integer, 64}},
                                  {FLOAT_IMG, TFLOAT, {real, 32}},
                                  {DOUBLE_IMG, TDOUBLE, {real, 64}}});
}();

/// A header and data unit that holds images.
struct FitsImages {
  int unit = 0;  ///< Counted from 1.
  std::string name{};
  StoredImage image{};
  int memory_type = 0;
  std::optional<double> blank{};  ///< What a pixel that has no value comes out as, once scaled.
  std::uint64_t frames = 1;
  std::uint64_t first_frame = 0;
};

class FitsClip final : public FileClip {
 public:
  FitsClip(const InputFile& file, const ClipOptions& options) : name_(file.name()) {
    info_.kind = "FITS";
    // Unlike fits_open_file, this takes no part of a name for an address, a filter or a command.
    int status = 0;
    fitsfile* opened = nullptr;
    fits_open_diskfile(&opened, std::filesystem::absolute(file.path()).c_str(), READONLY, &status);
    check(status);
    file_.reset(opened);
    find_images(file, options);
    if (units_.empty())
      throw bad_input("{} holds no images, only tables or spectra: choose another file", name_);
    select(units_[0]);
    describe();
    note_conversion(name_, units_[0].image.sample, options);
    for (const FitsImages& unit : units_) {
      if (!unit.blank || unit.image.sample.kind == StoredSample::Kind::real) continue;
      note_blanks(name_, "BLANK", *unit.blank, options);
      break;
    }
  }

  ClipFrame read(std::uint64_t index, std::span<std::byte> pixels) override {
    const FitsImages& unit =
        *std::prev(std::ranges::upper_bound(units_, index, {}, &FitsImages::first_frame));
    select(unit);
    const bool plain = unit.image.is_plain();
    if (!plain) wide_.resize(unit.image.size());
    const std::uint64_t samples = unit.image.width * unit.image.height;
    int status = 0;
    const std::uint64_t first_sample = ((index - unit.first_frame) * samples) + 1;
    int any_blank = 0;
    // Only floats can say that a pixel has no value.
    float no_float = NAN;
    double no_double = NAN;
    void* blank = nullptr;
    if (unit.blank && unit.memory_type == TFLOAT) blank = &no_float;
    if (unit.blank && unit.memory_type == TDOUBLE) blank = &no_double;
    fits_read_img(file_.get(), unit.memory_type, static_cast<LONGLONG>(first_sample),
                  static_cast<LONGLONG>(samples), blank, plain ? pixels.data() : wide_.data(),
                  &any_blank, &status);
    check(status);
    if (!plain) unit.image.decode(name_, wide_, pixels);
    return {};
  }

 private:
  struct Close {
    void operator()(fitsfile* file) const noexcept {
      int status = 0;
      fits_close_file(file, &status);
    }
  };

  void check(int status) const {
    if (status == 0) return;
    fits_clear_errmsg();
    if (status == END_OF_FILE || status == READ_ERROR) throw cut_off(name_);
    std::array<char, FLEN_STATUS> reason{};
    fits_get_errstatus(status, reason.data());
    throw damaged(name_, reason.data());
  }

  void select(const FitsImages& unit) {
    int status = 0;
    check(fits_movabs_hdu(file_.get(), unit.unit, nullptr, &status));
  }

  [[nodiscard]] std::string keyword(const char* key) const {
    std::array<char, FLEN_VALUE> value{};
    int status = 0;
    if (fits_read_key(file_.get(), TSTRING, key, value.data(), nullptr, &status) != 0)
      fits_clear_errmsg();
    return value.data();
  }

  /// Compressed tiles have a keyword of their own, also for a float's NaN.
  [[nodiscard]] std::optional<double> scaled_blank() const {
    const std::string tiles = keyword("ZBLANK");
    const std::optional<double> stored = number_in(tiles.empty() ? keyword("BLANK") : tiles);
    if (!stored) return std::nullopt;
    return (*stored * number_in(keyword("BSCALE")).value_or(1)) +
           number_in(keyword("BZERO")).value_or(0);
  }

  /// Those of the current unit, if it has any.
  [[nodiscard]] std::optional<FitsImages> images_of(int unit) const {
    int status = 0;
    int axes = 0;
    int type = 0;
    std::array<LONGLONG, 16> lengths{};
    fits_get_img_paramll(file_.get(), lengths.size(), nullptr, &axes, lengths.data(), &status);
    check(fits_get_img_equivtype(file_.get(), &type, &status));
    if (axes > std::ssize(lengths)) throw unsupported(name_, fmt::format("{} axes", axes));
    const auto used = std::span(lengths).first(static_cast<std::size_t>(axes));
    if (axes < 2 || std::ranges::min(used) <= 0) return std::nullopt;

    const auto* const known = std::ranges::find(fits_types, type, &FitsType::image);
    if (known == fits_types.end()) throw unsupported(name_, "numbers of an unknown type");
    FitsImages images{.unit = unit,
                      .name = keyword("EXTNAME"),
                      .image = {.width = static_cast<std::uint64_t>(used[0]),
                                .height = static_cast<std::uint64_t>(used[1]),
                                .sample = known->sample},
                      .memory_type = known->memory,
                      .blank = scaled_blank()};
    for (const LONGLONG length : used.subspan(2)) {
      if (__builtin_mul_overflow(images.frames, length, &images.frames)) images.frames = UINT64_MAX;
    }
    return images;
  }

  /// How many frames of the current unit the file holds.
  [[nodiscard]] std::uint64_t frames_held(const InputFile& file, const FitsImages& images) const {
    int status = 0;
    int bits = 0;
    LONGLONG data = 0;
    LONGLONG end = 0;
    fits_get_img_type(file_.get(), &bits, &status);
    check(fits_get_hduaddrll(file_.get(), nullptr, &data, &end, &status));
    // CFITSIO reads whole blocks only.
    constexpr std::uint64_t block = 2880;
    const std::uint64_t size = file.size() / block * block;
    if (static_cast<std::uint64_t>(end) <= size) return images.frames;
    if (fits_is_compressed_image(file_.get(), &status) != 0 ||
        size < static_cast<std::uint64_t>(data))
      return 0;
    return (size - static_cast<std::uint64_t>(data)) /
           (images.image.width * images.image.height * static_cast<unsigned>(std::abs(bits) / 8));
  }

  /// The first images, and all later ones that are shaped and named like them.
  void find_images(const InputFile& file, const ClipOptions& options) {
    std::size_t left_out = 0;
    LONGLONG end = 0;
    for (int unit = 1; static_cast<std::uint64_t>(end) < file.size(); ++unit) {
      int status = 0;
      int kind = 0;
      if (fits_movabs_hdu(file_.get(), unit, &kind, &status) != 0) {
        fits_clear_errmsg();
        if (file.fields(static_cast<std::uint64_t>(end), 1).bytes() == "X")
          note_cut(name_, info_.frames, options);
        break;
      }
      check(fits_get_hduaddrll(file_.get(), nullptr, nullptr, &end, &status));
      std::optional<FitsImages> images = kind == IMAGE_HDU ? images_of(unit) : std::nullopt;
      if (!images) continue;
      if (units_.empty()) info_.image = images->image.layout(name_);
      if (!units_.empty() &&
          (images->image != units_[0].image || !same_series(images->name, units_[0].name))) {
        left_out += images->frames;
        continue;
      }
      const std::uint64_t claimed = info_.frames + std::min(images->frames, max_clip_frames + 1);
      images->first_frame = info_.frames;
      info_.frames = frames_to_replay(
          name_, claimed, info_.frames + std::min(frames_held(file, *images), claimed), options);
      units_.push_back(*images);
    }
    if (left_out == 0) return;
    warn(options, fmt::format("left out {} in {}: not named or shaped like the first",
                              counted(left_out, "image"), name_));
  }

  /// "FRAME1" and "FRAME2" are; "SCI" and "ERR" are not.
  static bool same_series(std::string_view one, std::string_view other) {
    const auto stem = [](std::string_view name) {
      return name == "PRIMARY" || name == "COMPRESSED_IMAGE"
                 ? ""
                 : name.substr(0, name.find_last_not_of("0123456789") + 1);
    };
    return stem(one) == stem(other);
  }

  void describe() {
    const std::string axis = lower_case(keyword("CTYPE3"));
    if (axis == "time" || axis == "utc" || axis == "tai") {
      const double seconds =
          number_in(keyword("CD3_3"))
              .value_or(number_in(keyword("CDELT3")).value_or(0) *
                        number_in(keyword("PC3_3")).value_or(1)) *
          seconds_in(keyword("CUNIT3")).value_or(keyword("CUNIT3").empty() ? 1 : 0);
      if (seconds > 0) info_.rate_hz = plausible_rate(1 / seconds);
    }
    add_detail(info_, "camera", keyword("INSTRUME"));
    add_detail(info_, "object", keyword("OBJECT"));
    add_detail(info_, "date", keyword("DATE-OBS"));
    add_detail(info_, "blank", keyword("BLANK"));
    add_detail(info_, "unit", keyword("BUNIT"));
    add_detail(info_, "exposure_s", number_in(keyword("EXPTIME")).value_or(std::nan("")));
  }

  std::string name_;
  std::unique_ptr<fitsfile, Close> file_;
  std::vector<FitsImages> units_;
  std::vector<std::byte> wide_;
};

ClipPointer open_fits(InputFile& file, const Fields& /*start*/, const ClipOptions& options) {
  return std::make_unique<FitsClip>(file, options);
}

}  // namespace

RINGSIDE_MODULE(FormatModule){.open = open_fits};

}  // namespace ringside::files
