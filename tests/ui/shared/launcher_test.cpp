#include "ui/shared/models/launcher.hpp"

#include <unistd.h>

#include <QAbstractItemModelTester>
#include <QFile>

#include "core/os/child.hpp"
#include "tests/ui/support.hpp"
#include "ui/cameras/models/cameras.hpp"
#include "ui/rings/models/rings.hpp"
#include "ui/shared/models/write_file.hpp"
#include "ui/shots/models/export_queue.hpp"
#include "ui/shots/models/recordings.hpp"
#include "ui/window/models/controls.hpp"

namespace ringside::ui {
namespace {

/// A launcher whose program is a script of the test's own.
class Launching : public testing::Test {
 public:
  Launching() {
    QObject::connect(&launcher, &Launcher::noticed,
                     [this](const Notice& notice) { notices.push_back(notice); });
  }

  void script(const QByteArray& body) const {
    write_file(program, "#!/bin/sh\ncd \"$(dirname \"$0\")\"\n" + body);
    QFile::setPermissions(program, QFile::ReadOwner | QFile::ExeOwner);
  }
  Outcome run(const CommandLine& command) {
    std::optional<Outcome> outcome;
    launcher.run(command, "cam", [&outcome](const Outcome& done) { outcome = done; });
    EXPECT_TRUE(in_time([&outcome] { return outcome.has_value(); }));
    return outcome.value_or(Outcome());
  }
  [[nodiscard]] std::string file(const char* name) const {
    QFile stream(path_text(folder / name));
    return stream.open(QIODevice::ReadOnly) ? stream.readAll().toStdString() : "";
  }

  test::ScratchFolder folder;
  QString program = path_text(folder / "ringside");
  Launcher launcher{program, false};
  std::vector<Notice> notices;
};

TEST_F(Launching, UsersTextReachesTheCommandAsItIsAndSoDoesTheLineShown) {
  script("printf '[%s]' \"$@\" > words");
  const CommandLine command =
      CommandLine("save").flag("--note", "-it's $(x) `y` \"µ\" *\n").seconds("--last", 0.000125);
  const std::string words = "[save][--note=-it's $(x) `y` \"µ\" *\n][--last][0.000125s]";
  run(command);
  EXPECT_EQ(file("words"), words + "[--json]");

  const std::string typed = (path_text(folder.path()) + '/' + command.text()).toStdString();
  os::Child({.program = "/bin/sh", .arguments = {"-c", typed}}, "install a shell").wait();
  EXPECT_EQ(file("words"), words);
}

TEST_F(Launching, AFailureIsAnAlarmInTheCommandsOwnWords) {
  script(R"(echo 'warning: not locked' >&2; echo '{"error": "no room: lower --slots"}'; exit 2)");
  EXPECT_EQ(run(CommandLine("grab")).status, 2);
  ASSERT_EQ(notices.size(), 3);
  EXPECT_EQ(notices[0].text, "ringside grab");
  EXPECT_EQ(notices[1].text, "not locked");
  EXPECT_EQ(notices[2].text, "no room: lower --slots");
  EXPECT_EQ(notices[2].severity, ring::Severity::alarm);
}

TEST_F(Launching, AMissingProgramIsNamed) {
  EXPECT_THAT(run(CommandLine("grab")).error.toStdString(),
              testing::HasSubstr(program.toStdString()));
}

TEST_F(Launching, ACommandHasASessionOfItsOwn) {
  script("echo \"{\\\"session\\\": $(cut -d' ' -f6 /proc/$$/stat), \\\"pid\\\": $$}\"");
  const Outcome outcome = run(CommandLine("grab"));
  EXPECT_GT(outcome.result["pid"].toInt(), 0);
  EXPECT_EQ(outcome.result["session"], outcome.result["pid"]);
}

TEST_F(Launching, AViewOnlyConsoleStartsNothing) {
  Launcher watcher(program, true);
  EXPECT_EQ(watcher.run(CommandLine("stop"), "cam"), nullptr);
}

TEST_F(Launching, ExportsRunOneAtATimeWithProgressAndCancel) {
  script(R"(echo "$3" >> order
[ "$3" = slow.npy ] && echo 'progress: exporting 42%' >&2 && exec sleep 100
echo '{"frames": 3, "bytes": 12, "lost": 2}'; exit 3)");
  ExportQueue queue(launcher);
  const QAbstractItemModelTester tester(&queue);
  for (const char* name : {"slow.npy", "never.npy", "gaps.npy"})
    queue.add({.recording = "r", .destination = name});
  ASSERT_TRUE(in_time([&] { return queue.cell(2, ExportQueue::progress).progress == 42; }));
  EXPECT_EQ(file("order"), "slow.npy\n");
  queue.cancel(1);
  queue.cancel(2);
  ASSERT_TRUE(in_time([&] { return queue.unfinished() == 0; }));
  EXPECT_EQ(file("order"), "slow.npy\ngaps.npy\n");
  EXPECT_EQ(queue.cell(2, ExportQueue::state).text, "cancelled");
  EXPECT_EQ(queue.cell(0, ExportQueue::state).text, "done, 3 frames, 12 B, 2 lost");
  EXPECT_EQ(queue.cell(0, ExportQueue::state).tone, Tone::warning);
}

class Controlling : public Launching {
 public:
  Settings settings;
  Rings rings{"east", false};
  Cameras cameras{settings, launcher, rings, "/nowhere"};
  Recordings recordings;
  Controls controls{settings, launcher, rings, cameras, recordings};
};

TEST_F(Controlling, AStartBelongsToItsOwnRing) {
  script("exec sleep 100");
  controls.perform(Action::start);
  rings.bring_to_front("west");
  EXPECT_EQ(controls.starting("west"), "");
  EXPECT_EQ(controls.obstacle(Action::stop), "Nothing is running.");
  rings.bring_to_front("east");
  EXPECT_EQ(controls.starting("east"), "starting the grabber");
  controls.perform(Action::stop);
  EXPECT_TRUE(in_time([this] { return controls.starting("east").isEmpty(); }));
}

TEST_F(Controlling, OfManyQuickChangesToACameraTheLastOneStays) {
  script("echo $4 >> settings");
  for (int gain = 1; gain <= 20; ++gain)
    cameras.front().features.set("Gain", QString::number(gain));
  EXPECT_TRUE(in_time([this] { return file("settings") == "Gain=1\nGain=20\n"; }));
}

}  // namespace
}  // namespace ringside::ui
