#include "core/frame/roi.hpp"

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"

namespace ringside::frame {

Roi parse_roi(std::string_view text) {
  const auto not_a_region = [text] {
    return bad_input("{} is not a region: write X,Y,W,H, as in 10,20,64,64", in_quotes(text));
  };
  const std::vector<std::string> words = split(text, ',');
  if (words.size() != 4) throw not_a_region();
  auto word = words.begin();
  Roi roi;
  for (std::uint32_t* number : {&roi.x, &roi.y, &roi.width, &roi.height}) {
    const std::uint64_t value = parse_count(trimmed(*word++));
    if (value > UINT32_MAX) throw not_a_region();
    *number = static_cast<std::uint32_t>(value);
  }
  if (roi.width == 0 || roi.height == 0) throw not_a_region();
  return roi;
}

Roi roi_within(const ImageLayout& image, const std::optional<Roi>& wanted) {
  const Roi roi = wanted.value_or(Roi{.width = image.width, .height = image.height});
  if (roi.width == 0 || roi.height == 0 || std::uint64_t{roi.x} + roi.width > image.width ||
      std::uint64_t{roi.y} + roi.height > image.height) {
    throw bad_input("the region {},{},{},{} is not a part of a {}x{} image: choose one inside it",
                    roi.x, roi.y, roi.width, roi.height, image.width, image.height);
  }
  return roi;
}

}  // namespace ringside::frame
