#include "ui/cameras/models/cameras.hpp"

#include <QFile>

#include "core/measure/regions_file.hpp"
#include "tests/ui/support.hpp"
#include "ui/shared/models/write_file.hpp"

namespace ringside::ui {
namespace {

using testing::HasSubstr;

class SeveralCameras : public testing::Test {
 public:
  std::string start_of(const QString& name) {
    return cameras.named(name).start_command().text().toStdString();
  }

  test::ScratchFolder folder;
  Settings settings;
  Launcher launcher{"/bin/true", false};
  Rings rings{"a", false};
  Cameras cameras{settings, launcher, rings, path_text(folder / "regions")};
};

TEST_F(SeveralCameras, ShareNoSettingAndNoLook) {
  cameras.front().setup.choose_source("/a.tif");
  cameras.front().screen.tools.set_levels({{1, 2}});
  cameras.add("b");
  cameras.front().setup.choose_source("/b.tif");
  EXPECT_THAT(start_of("a"), HasSubstr("--source /a.tif"));
  EXPECT_THAT(start_of("b"), HasSubstr("--source /b.tif"));
  EXPECT_FALSE(cameras.front().screen.tools.look().levels);
}

TEST_F(SeveralCameras, ARingThatIsOnlyLookedAtJoinsNoShot) {
  cameras.bring_to_front("b");
  EXPECT_EQ(cameras.chosen(), QStringList{"b"});
  cameras.add("c");
  cameras.bring_to_front("theirs");
  EXPECT_EQ(cameras.chosen(), QStringList({"b", "c"}));
  EXPECT_THROW(cameras.add("a/b"), Error);
  for (int more = 3; more < 16; ++more) cameras.add(QString("c%1").arg(more));
  EXPECT_THROW(cameras.add("one-more"), Error);
  EXPECT_EQ(cameras.shown().size(), 16);
}

TEST_F(SeveralCameras, ASiteKeepsWhatTheWindowHasNoControlFor) {
  const auto parse = [](const std::string& text) {
    return site::Site::parse(text, "/site/site.toml", site::Checks::words);
  };
  cameras.open(parse(R"([shots]
folder = "shots"
pre = "250ms"
post = "2s"
trigger = ["limit", "alarm:silence"]
on_done = "/bin/true"
[camera.wide]
size = "64x48"
send = "127.0.0.1:9"
[relay.small]
ring = "wide"
)"),
               true);
  EXPECT_EQ(settings.pre, 0.25);
  EXPECT_TRUE(cameras.match_site_file());
  cameras.front().setup.choose_slots(99);
  EXPECT_FALSE(cameras.match_site_file());
  EXPECT_THAT(start_of("wide"), HasSubstr("--size 64x48 --source pattern --slots 99"));

  const site::Site saved = parse(cameras.as_site("/site/site.toml").to_toml());
  EXPECT_THAT(saved.words_for("arm"),
              testing::IsSupersetOf({"limit", "alarm:silence", "/bin/true", "/site/shots"}));
  EXPECT_EQ(saved.cameras.at(0).sync.value_or(site::Settings()).value("--send"), "127.0.0.1:9");
  EXPECT_EQ(saved.relays.size(), 1);
}

TEST_F(SeveralCameras, ARegionTakesItsLimitAlongAndAWrongNameChangesNothing) {
  Camera& camera = cameras.front();
  camera.draft.add_rectangle({1, 2, 3, 4}, {});
  camera.draft.set_limit(status::Limit{.reading = "max", .value = 9});
  camera.draft.rename("inner");
  EXPECT_EQ(camera.draft.regions().limits.at(0).reading, "inner.max");
  camera.draft.rename("two words");
  EXPECT_EQ(camera.draft.regions().regions.at(0).name, "inner");
  EXPECT_THAT(camera.regions_problem().toStdString(), HasSubstr("two words"));
  EXPECT_EQ(camera.readings.cell(0, 2).text, "not watched: max above 9");
  EXPECT_TRUE(in_time([&] {
    QFile file(camera.settings.regions);
    return !file.fileName().isEmpty() && file.open(QIODevice::ReadOnly) &&
           file.readAll().contains("inner.max");
  }));
}

TEST_F(SeveralCameras, ARegionsFileThatWasChangedElsewhereIsShownAndNeverWrittenOver) {
  const QString file = path_text(folder / "typed.toml");
  write_file(file, "[[region]\nname = 'inner'\n");
  settings.cameras["b"].regions = file;
  Camera& camera = cameras.named("b");
  const auto says = [&camera](const char* words) {
    return in_time([&] { return camera.regions_problem().contains(words); });
  };
  ASSERT_TRUE(says("typed.toml:1"));
  const QByteArray mended = "[[region]]\nname = 'inner'\nrect = [0, 0, 4, 4]\n";
  write_file(file, mended);
  camera.draft.add_rectangle({1, 2, 3, 4}, {});
  ASSERT_TRUE(says("was changed elsewhere"));
  EXPECT_EQ(measure::regions_text(folder / "typed.toml"), mended.toStdString());
  EXPECT_EQ(camera.draft.regions().regions.at(0).name, "inner");

  camera.draft.add_rectangle({1, 2, 3, 4}, {});
  ASSERT_TRUE(in_time([&] { return camera.regions_problem().isEmpty(); }));
  EXPECT_THAT(measure::regions_text(folder / "typed.toml"), HasSubstr("region1"));
  camera.draft.undo();
  EXPECT_TRUE(in_time(
      [&] { return measure::regions_text(folder / "typed.toml") == mended.toStdString(); }));
}

}  // namespace
}  // namespace ringside::ui
