#include "app/cli/catalogue.hpp"

namespace ringside::cli {

std::span<const CatalogueEntry> catalogue() noexcept {
  constexpr std::string_view light = "ringside";
  constexpr std::string_view media = "ringside-media";
  constexpr std::string_view bridge = "ringside-bridge";
  static constexpr CatalogueEntry entries[] = {
      {"console", "ringside-console", "Open the operator console"},
      {"grab", media, "Fill a ring from a camera, a file or the test pattern"},
      {"sync", light, "Check every frame's order, checksum and deadline"},
      {"archive", light, "Record a ring to a folder"},
      {"arm", light, "Start an archiver that waits for one shot's trigger"},
      {"disarm", light, "Abort an armed shot"},
      {"trigger", light, "Fire the trigger"},
      {"wait", light, "Wait for a shot and give its verdict"},
      {"save", light, "Record what a ring still holds"},
      {"status", light, "Show rings, their consumers and their ledgers"},
      {"stop", light, "Stop a grabber or a consumer cleanly"},
      {"set", light, "Change a feature of a running camera"},
      {"relay", light, "Crop, bin, thin, merge or align rings into another"},
      {"bridge", bridge, "Carry a ring to another host",
       "bridge pull --from 127.0.0.1:7465 --to copy"},
      {"bridge serve", bridge, "Offer a ring to other hosts"},
      {"bridge pull", bridge, "Make a served ring a ring on this host"},
      {"bridge keys", bridge, "Make a host's pair of keys"},
      {"bridge arm", bridge, "Arm a shot on the server"},
      {"bridge disarm", bridge, "Abort the server's armed shot"},
      {"bridge trigger", bridge, "Fire the server's trigger"},
      {"bridge stop", bridge, "Stop the server's grabber or one of its consumers"},
      {"info", media, "Describe a file or a recording"},
      {"verify", light, "Check every byte of a recording"},
      {"annotate", light, "Add a note to a recording, or correct its time zero"},
      {"export", media, "Convert a recording to another format"},
      {"profiles", light, "List camera profiles"},
      {"cameras", media, "List cameras, or one camera's features"},
      {"doctor", light, "Check this machine"},
      {"bench", "ringside-bench", "Measure this machine"},
  };
  return entries;
}

}  // namespace ringside::cli
