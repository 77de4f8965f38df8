#include <QDir>
#include <set>

#include "core/os/child.hpp"
#include "tests/ui/support.hpp"
#include "ui/cameras/models/cameras.hpp"
#include "ui/shots/models/export_queue.hpp"
#include "ui/shots/models/recordings.hpp"
#include "ui/window/models/controls.hpp"
#include "ui/window/models/session.hpp"

namespace ringside::ui {
namespace {

/// Gives the console's lines to the real program. A last flag that no command has keeps them from
/// running: it is the first thing refused only if every word before it was taken.
class ConsoleLines : public testing::Test {
 public:
  void expect_parsed(const CommandLine& line) {
    if (!tried.insert(line.words()).second) return;
    os::StreamFile errors;
    os::Launch launch{
        .program = program,
        .arguments = line.words(),
        .descriptors = {os::Launch::nowhere, os::Launch::nowhere, errors.descriptor()}};
    launch.arguments.emplace_back("--no-further");
    os::Child(launch, "build it").wait();
    EXPECT_THAT(errors.take_lines(),
                testing::ElementsAre(testing::HasSubstr("does not take \"--no-further\"")))
        << line.text().toStdString();
  }
  void expect_every_action_parsed() {
    for (int action = 0; action <= static_cast<int>(Action::save_last); ++action) {
      for (const CommandLine& line : controls.commands(static_cast<Action>(action)))
        expect_parsed(line);
    }
  }

  std::filesystem::path program = os::sibling_program("../bin/ringside");
  std::set<std::vector<std::string>> tried;
  test::RingName name;
  Settings settings;
  Launcher launcher{path_text(program), false};
  Rings rings{qt_text(name), false};
  Cameras cameras{settings, launcher, rings, "/nowhere"};
  CameraSettings& camera = cameras.front().settings;
  ui::Setup& setup = cameras.front().setup;
  Recordings recordings;
  Controls controls{settings, launcher, rings, cameras, recordings};
};

TEST_F(ConsoleLines, OfEveryActionAreParsedWithEverySettingOffAndOn) {
  expect_every_action_parsed();

  camera.slots = 1'000'000;
  settings.shot_name = "-a = b";
  settings.duration = 1e-5;
  settings.compress = "camera";
  camera.source = QDir::current().filePath("tests/fixtures/recording-v1");
  controls.set_note("--json");
  for (const char* wait : {"spin", "yield", "futex", "adaptive"}) {
    camera.sync = settings.archiver = {.wait = wait, .cpu = 0, .priority = 99};
    expect_every_action_parsed();
  }

  setup.choose_source(camera.source + "-lz4");
  ASSERT_TRUE(in_time([this] { return setup.plan().has_value(); }));
  expect_every_action_parsed();

  const auto producer = FrameProducer::create(name, {.image = {8, 8}}, {.slots = 2});
  ASSERT_TRUE(in_time([this] {
    rings.poll();
    return rings.front().live;
  }));
  expect_every_action_parsed();

  cameras.add("second");
  cameras.front().settings = {
      .source = "genicam:X", .frame_trigger = "Line1", .regions = "/r.toml"};
  settings.fire_on = "limit";
  for (const bool rearm : {false, true}) {
    settings.rearm = rearm;
    expect_every_action_parsed();
  }
}

TEST_F(ConsoleLines, OfConsumersCamerasReportsAndExportsAreParsed) {
  expect_parsed(controls.stop_command({.name = "-mine"}));
  expect_parsed(controls.stop_command({.name = "archive", .state = ConsumerState::armed}));
  expect_parsed(cameras.front().features.command("Gain", "-1.5e-7"));
  expect_parsed(Controls::force_command("cam", "-mine"));
  expect_parsed(CommandLine("cameras"));
  expect_parsed(Session::report_command("/shots/shot-0001"));
  expect_parsed(ExportRequest{.recording = "/r", .destination = "/x", .images = "tif"}.command());
  expect_parsed(ExportRequest{.recording = "/r",
                              .stream = "left",
                              .destination = "/x.mp4",
                              .range = Extent{2, 9},
                              .every = 3,
                              .region = {0, 1, 2, 3},
                              .rate_hz = 29.97,
                              .levels = Levels{-2.5, 65535},
                              .colour_map = "inferno",
                              .timestamp = true}
                    .command());
}

TEST_F(ConsoleLines, CannotHaveAFlagThatTheCommandLacks) {
  EXPECT_THROW(CommandLine("arm").toggle("--rearm"), Error);
  EXPECT_THROW(CommandLine("grab").flag("--loop", "yes"), Error);
  EXPECT_THROW(CommandLine("verify").argument("a").argument("b"), Error);
}

}  // namespace
}  // namespace ringside::ui
