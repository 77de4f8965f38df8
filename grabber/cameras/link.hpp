#pragma once

#include <nlohmann/json_fwd.hpp>

#include "grabber/cameras/control.hpp"

namespace ringside::grabber {

/// What lasts from the opening of a camera source to its closing, across reconnections.
struct CameraLink {
  SourceRequest request;  ///< With every change made since, for the next connection.
  Connect connect;
  CameraControl control{};
  std::shared_ptr<Camera> camera{};  ///< Null while it is away.
  CameraFacts facts{};               ///< Of the first connection, which the ring was made for.
  CameraSettings settings{};
  std::size_t depth = 0;
};

/// Streams the camera into the run until it ends, watching over it and taking requests.
void supervise(CameraLink& link, Run& run);

/// The camera's identity, clock and settings, as recordings and results hold them.
[[nodiscard]] nlohmann::json describe_camera(const CameraLink& link);

}  // namespace ringside::grabber
