#pragma once

#include "grabber/genicam/features.hpp"

// GigE Vision and USB3 Vision cameras.
namespace ringside::grabber {

[[nodiscard]] std::vector<CameraIdentity> discover_genicam();
/// By name, serial number or address; an empty `id` is the only camera there is.
[[nodiscard]] Owned<ArvDevice> open_genicam(const std::string& id);
[[nodiscard]] std::unique_ptr<Camera> connect_genicam(const std::string& id,
                                                      const SourceRequest& request);

}  // namespace ringside::grabber
