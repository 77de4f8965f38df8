#include "ui/rings/models/ring_status.hpp"

#include <array>

namespace ringside::ui {

QString state_text(ConsumerState state) {
  constexpr std::array words{"ok",     "missed",    "late",     "stalled", "holding",
                             "behind", "left",      "died",     "unknown", "idle",
                             "armed",  "recording", "flushing", "done",    "failed"};
  return words.at(static_cast<std::size_t>(state));
}

QString state_text(RingState state) {
  constexpr std::array words{
      "NOT RUNNING",  "UNREADABLE",       "GRABBER LOST",   "FAILED",        "FINISHED",
      "STOPPED",      "NO CAMERA",        "NO LINK",        "ARCHIVER HUNG", "STALE",
      "WAITING",      "RUNNING",          "ARMED",          "RECORDING",     "FLUSHING",
      "REMOTE ARMED", "REMOTE RECORDING", "REMOTE FLUSHING"};
  return words.at(static_cast<std::size_t>(state));
}

ArchiverLook look_of(status::ArchiveState state) {
  switch (state) {
    case status::ArchiveState::idle:
      return {ConsumerState::idle, Tone::good};
    case status::ArchiveState::armed:
      return {ConsumerState::armed, Tone::armed, RingState::armed, RingState::remote_armed};
    case status::ArchiveState::recording:
      return {ConsumerState::recording, Tone::recording, RingState::recording,
              RingState::remote_recording};
    case status::ArchiveState::flushing:
      return {ConsumerState::flushing, Tone::recording, RingState::flushing,
              RingState::remote_flushing};
    case status::ArchiveState::done:
      return {ConsumerState::done, Tone::good};
    case status::ArchiveState::failed:
      return {ConsumerState::failed, Tone::alarm};
    default:
      return {ConsumerState::unknown, Tone::warning};
  }
}

}  // namespace ringside::ui
