#pragma once

#include "grabber/cameras/drivers.hpp"

// Frame grabbers, through their makers' GenTL producers.
namespace ringside::grabber {

[[nodiscard]] CameraList discover_gentl(const std::vector<std::filesystem::path>& producers);
[[nodiscard]] std::vector<FeatureInfo> list_gentl_features(
    const std::string& id, const std::vector<std::filesystem::path>& producers);
[[nodiscard]] std::unique_ptr<Camera> connect_gentl(const std::string& id,
                                                    const SourceRequest& request);

}  // namespace ringside::grabber
