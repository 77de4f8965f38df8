#pragma once

#include "core/frame/profile.hpp"

namespace ringside::grabber {

/// Opens the port as 8N1, sends each command and waits for its reply. Throws at the first that
/// fails, with what the camera did answer.
void send_serial_commands(const frame::SerialSettings& serial);

}  // namespace ringside::grabber
