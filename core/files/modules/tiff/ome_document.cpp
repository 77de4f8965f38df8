#include "core/files/modules/tiff/ome_document.hpp"

#include <algorithm>
#include <pugixml.hpp>

#include "core/files/read/header_text.hpp"
#include "core/files/read/timing.hpp"

namespace ringside::files {
namespace {

/// Whatever prefix the namespace has.
std::vector<pugi::xml_node> ome_children(const pugi::xml_node& parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node& child : parent.children()) {
    const std::string_view full = child.name();
    if (full.substr(full.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node ome_child(const pugi::xml_node& parent, std::string_view name) {
  const auto all = ome_children(parent, name);
  return all.empty() ? pugi::xml_node() : all[0];
}

std::optional<double> ome_seconds(const pugi::xml_node& node, const std::string& name) {
  const auto value = number_in(node.attribute(name.c_str()).value());
  const auto unit = seconds_in(node.attribute((name + "Unit").c_str()).as_string("s"));
  return value && unit ? std::optional(*value * *unit) : std::nullopt;
}

/// Numbers the planes of an image, as its DimensionOrder says.
class PlaneOrder {
 public:
  explicit PlaneOrder(const pugi::xml_node& pixels)
      : pixels_(pixels), order_(pixels.attribute("DimensionOrder").value()) {
    if (order_.size() != 5 ||
        !std::ranges::is_permutation(order_.substr(2), std::string_view("ZCT")))
      order_ = "XYCZT";
    samples_ = std::max(ome_child(pixels, "Channel").attribute("SamplesPerPixel").as_uint(1), 1U);
  }

  [[nodiscard]] std::uint64_t length(char axis) const {
    const unsigned stated = pixels_.attribute((std::string("Size") + axis).c_str()).as_uint(1);
    return std::max(axis == 'C' ? stated / samples_ : stated, 1U);
  }

  /// Of a node with attributes such as "FirstT" or "TheT".
  [[nodiscard]] std::uint64_t plane_of(const pugi::xml_node& node,
                                       const std::string& prefix) const {
    std::uint64_t plane = 0;
    for (const char axis : {order_[4], order_[3], order_[2]}) {
      plane = (plane * length(axis)) + node.attribute((prefix + axis).c_str()).as_uint();
    }
    return plane;
  }

 private:
  pugi::xml_node pixels_;
  std::string order_;
  unsigned samples_ = 1;
};

OmeImage parse_ome_image(const pugi::xml_node& pixels) {
  const PlaneOrder order(pixels);
  OmeImage image{.planes_a_moment = order.length('Z') * order.length('C'),
                 .interval = ome_seconds(pixels, "TimeIncrement").value_or(0),
                 .significant_bits = number_in(pixels.attribute("SignificantBits").value())};
  if (__builtin_mul_overflow(image.planes_a_moment, order.length('T'), &image.planes))
    image.planes = UINT64_MAX;
  for (const pugi::xml_node& data : ome_children(pixels, "TiffData")) {
    const pugi::xml_attribute directory = data.attribute("IFD");
    const pugi::xml_node uuid = ome_child(data, "UUID");
    // With neither a count nor a directory, it is all that the file has.
    const std::uint64_t count = data.attribute("NumPlanes").as_ullong(directory.empty() ? 0 : 1);
    image.runs.push_back({.first_plane = order.plane_of(data, "First"),
                          .first_directory = directory.as_uint(),
                          .count = data.attribute("PlaneCount").as_ullong(count),
                          .file = uuid.attribute("FileName").value(),
                          .uuid = uuid.child_value()});
    if (image.runs.back().count == 0) image.runs.back().count = UINT64_MAX;
  }
  for (const pugi::xml_node& plane : ome_children(pixels, "Plane")) {
    const auto seconds = ome_seconds(plane, "DeltaT");
    if (const auto time = seconds ? timestamp_from(*seconds) : std::nullopt)
      image.times[order.plane_of(plane, "The")] = *time;
  }
  return image;
}

}  // namespace

std::optional<OmeDocument> parse_ome(std::string_view xml) {
  pugi::xml_document tree;
  if (!tree.load_buffer(xml.data(), xml.size())) return std::nullopt;
  const pugi::xml_node root = tree.document_element();
  const pugi::xml_node own =
      ome_child(root, "StructuredAnnotations").find_child_by_attribute("Namespace", "ringside");
  OmeDocument document{
      .uuid = root.attribute("UUID").value(),
      .metadata_file = ome_child(root, "BinaryOnly").attribute("MetadataFile").value(),
      .time_base = own.child("Value").find_child_by_attribute("K", "time_base").child_value()};
  for (const pugi::xml_node& image : ome_children(root, "Image")) {
    document.images.push_back(parse_ome_image(ome_child(image, "Pixels")));
  }
  return document;
}

}  // namespace ringside::files
