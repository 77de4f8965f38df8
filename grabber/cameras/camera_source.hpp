#pragma once

#include "grabber/cameras/control.hpp"
#include "grabber/source.hpp"

namespace ringside::grabber {

/// A source for the camera that `connect` opens, now and after every loss of it.
[[nodiscard]] std::unique_ptr<Source> open_camera(const SourceRequest& request,
                                                  const Notices& notices, Connect connect);

}  // namespace ringside::grabber
