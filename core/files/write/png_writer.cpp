#include "core/base/errors.hpp"
#include "core/files/modules/modules.hpp"
#include "core/files/write/output_file.hpp"
#include "core/files/write/writers.hpp"

namespace ringside::files {

void write_png(const ImageLayout& image, const std::byte* pixels, const Target& target) {
  const std::vector<unsigned char> encoded = image_module().encode_png(image, pixels);
  if (encoded.empty())
    throw failure("cannot encode a PNG for {}: try a smaller --roi, or TIFF", target.name);
  OutputFile file(target);
  file.append(std::as_bytes(std::span(encoded)));
  file.finish();
}

}  // namespace ringside::files
