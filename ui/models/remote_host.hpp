#pragma once

#include <QJsonObject>
#include <vector>

#include "ui/models/ring_status.hpp"

namespace ringside::ui {

/// The role of a consumer on another host. It is never `alive`, since nothing here can stop it.
inline constexpr const char* remote_role = "remote";

/// For a ring that a bridge fills, adds what its `producer` status record says of the other host:
/// its consumers, its recording, the link, and notices of what has changed since `last`.
void add_remote_host(const QJsonObject& producer, const RingStatus& last, RingStatus& status,
                     std::vector<Notice>& notices);

}  // namespace ringside::ui
