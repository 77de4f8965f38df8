#pragma once

#include "grabber/genicam/glib.hpp"
#include "grabber/gentl/library.hpp"

namespace ringside::grabber::gentl {

/// An Aravis device whose registers are a GenTL port's, so that Aravis can work its features.
/// Null if the port has no GenICam description. It must not outlive the library or the port.
[[nodiscard]] Owned<ArvDevice> device_over(const Library& library, Handle port);

}  // namespace ringside::grabber::gentl
