#pragma once

#include "core/files/format_table.hpp"
#include "core/files/write/selection.hpp"
#include "core/files/write/staging.hpp"

namespace ringside::files {

/// The table of `write_csv`, for a selection that has been streamed.
void write_frame_table(const Selection& selection, const Target& target);

/// Of unpacked pixels, with 8 or 16 bits a sample.
void write_png(const ImageLayout& image, const std::byte* pixels, const Target& target);

}  // namespace ringside::files
