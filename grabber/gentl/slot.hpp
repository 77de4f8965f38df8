#pragma once

#include "grabber/cameras/drivers.hpp"
#include "grabber/gentl/library.hpp"

namespace ringside::grabber::gentl {

/// The interface that one device is on, open, with all that it depends on.
struct Slot {
  std::unique_ptr<Library> library;
  Module system{};
  Module interface{};
  std::string device_id{};
  CameraIdentity identity{};

  /// With no interface yet.
  [[nodiscard]] static Slot open_system(const std::filesystem::path& producer);
  [[nodiscard]] Module open_interface(const std::string& id) const;
  [[nodiscard]] Module open_device(bool to_control) const;
  [[nodiscard]] Module open_stream(Handle device) const;
  /// Null if the device has none.
  [[nodiscard]] Handle camera_port(Handle device) const noexcept;
};

/// By "INTERFACE/DEVICE", device id, serial number or name; an empty `id` is the only device.
[[nodiscard]] Slot find_slot(const std::string& id,
                             const std::vector<std::filesystem::path>& producers);

}  // namespace ringside::grabber::gentl
