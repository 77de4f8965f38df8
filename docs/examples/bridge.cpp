// Both ends of a bridge, in a folder with the files of `ringside bridge keys hall` and `desk`:
//   bridge serve RING HOST:PORT     bridge pull RING HOST:PORT

#include <iostream>
#include <ringside/bridge.hpp>

namespace {

ringside::End serve(const std::string& ring, const std::string& address) {
  ringside::BridgeServer server({.ring = ring,
                                 .listen = address,
                                 .key = "hall.key",
                                 .allow = {"desk.pub"},
                                 .allow_control = "shots"});
  std::cerr << "serving on " << server.address() << '\n';
  return server.run().end;
}

// Records ten frames in the hall as shot 42, and brings every second frame here.
ringside::End pull(const std::string& ring, const std::string& address) {
  const ringside::BridgeRemote hall{
      .address = address, .key = "desk.key", .server_key = "hall.pub"};
  ringside::run_bridge_command(
      {.from = hall, .command = "arm", .flags = {{"shot", "42"}, {"frames", "10"}}});
  ringside::run_bridge_command({.from = hall, .command = "trigger"});

  ringside::BridgePuller puller({.from = hall, .to = ring, .every = 2, .min_consumers = 1});
  const ringside::BridgePullerReport report = puller.run();
  std::cout << report.published << " published, " << report.dropped.total() << " dropped\n";
  return report.end;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view role = argc == 4 ? argv[1] : "";
  if (role != "serve" && role != "pull") {
    throw ringside::Error("usage: bridge serve|pull RING HOST:PORT");
  }
  const ringside::End end = (role == "serve" ? serve : pull)(argv[2], argv[3]);
  return end == ringside::End::finished || end == ringside::End::stopped ? 0 : 1;
} catch (const ringside::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
