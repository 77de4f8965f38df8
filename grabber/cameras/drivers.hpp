#pragma once

#include <memory>

#include "grabber/cameras/camera.hpp"
#include "grabber/source.hpp"

// The ways to a camera. A build without Aravis has these too, and they say what is missing.
namespace ringside::grabber {

struct CameraList {
  std::vector<CameraIdentity> cameras;
  std::vector<std::string> problems;
};

struct FeatureInfo {
  std::string module;  ///< "camera", or a GenTL module: "interface", "device" or "stream".
  std::string name;
  std::string type;
  std::optional<std::string> value{};
  bool writable = false;
  std::optional<std::pair<double, double>> limits{};
  std::string unit{};
  std::vector<std::string> choices{};
};

/// Broadcasts on every network interface. With no `producers`, GENICAM_GENTL64_PATH gives them.
[[nodiscard]] CameraList list_cameras(const std::vector<std::filesystem::path>& producers);
[[nodiscard]] std::vector<FeatureInfo> list_features(const SourceRequest& request);

/// Opens the camera and applies the request's profile, its serial commands aside.
[[nodiscard]] std::unique_ptr<Camera> connect_camera(const SourceRequest& request);

}  // namespace ringside::grabber
