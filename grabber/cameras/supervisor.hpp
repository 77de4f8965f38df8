#pragma once

#include "grabber/cameras/link.hpp"

namespace ringside::grabber {

/// Streams the camera into the run until it ends, watching over it and taking requests.
void supervise(CameraLink& link, Run& run);

}  // namespace ringside::grabber
