#include "core/base/errors.hpp"
#include "core/files/write/tiff_writer.hpp"
#include "core/files/write/writers.hpp"

namespace ringside::files {
namespace {

ImageKind choose_image_kind(const Selection& selection) {
  const frame::Sample sample = selection.traits().sample;
  const bool fits_png = sample == frame::Sample::u8 || sample == frame::Sample::u16;
  const ImageKind kind =
      selection.options().images.value_or(fits_png ? ImageKind::png : ImageKind::tif);
  if (kind == ImageKind::png && !fits_png) {
    throw bad_input("PNG cannot hold {} exactly: give --images tif", selection.traits().name);
  }
  return kind;
}

}  // namespace

void write_folder(Selection& selection, Staging& staging) {
  const Target target = staging.add_folder();
  const ImageKind kind = choose_image_kind(selection);
  if (const auto caveat = imagej_caveat(selection.traits()); caveat && kind == ImageKind::tif)
    selection.warn(*caveat);
  const Facts facts = provenance_of(selection);
  const std::size_t digits =
      std::max<std::size_t>(std::to_string(selection.reader().frame_count()).size(), 6);
  const auto inside = [&](std::string_view name) {
    return Target{target.path / name, target.name};
  };

  selection.stream(0, selection.count(), [&](auto entries, std::span<const std::byte> pixels) {
    for (const ExportedFrame& entry : entries) {
      selection.throw_if_stopped();
      const Target file = inside(fmt::format("{}{:0{}}.{}", frame_file_prefix, entry.record.index,
                                             digits, to_string(kind)));
      if (kind == ImageKind::png) {
        write_png(selection.image(), pixels.data(), file);
      } else {
        TiffWriter writer(
            file,
            {.selection = &selection, .facts = &facts, .position = entry.position, .count = 1},
            /*ome=*/false);
        writer.append(pixels.first(selection.image().size()));
        writer.finish();
      }
      pixels = pixels.subspan(selection.image().size());
    }
  });
  write_frame_table(selection, inside(frame_table_name));
}

}  // namespace ringside::files
