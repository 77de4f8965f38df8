#include "ui/alarms/models/event_log.hpp"

#include <QAbstractItemModelTester>

#include "tests/ui/support.hpp"

namespace ringside::ui {
namespace {

Notice alarm_notice(const QString& kind, const QString& text) {
  return {.severity = ring::Severity::alarm,
          .ring = "cam",
          .sender = "sync",
          .kind = kind,
          .text = text,
          .time = {}};
}

TEST(EventLog, AFaultThatGoesOnIsOneAlarmUntilAcknowledgedAndThenANewOne) {
  QStringList acknowledged;
  EventLog log(acknowledged);
  const QAbstractItemModelTester tester(&log);
  log.add(alarm_notice("missed", "missed 1"));
  log.add(alarm_notice("corrupt", "frame 9 is corrupt"));
  log.add(alarm_notice("missed", "missed 2"));
  ASSERT_EQ(log.alarms().size(), 2);
  EXPECT_EQ(log.alarms().front()->notice.text, "missed 2");
  log.acknowledge_all();
  EXPECT_TRUE(log.alarms().empty());
  log.add(alarm_notice("missed", "missed 3"));
  EXPECT_EQ(log.alarms().size(), 1);
}

TEST(EventLog, AlarmsAreInTheOrderInWhichTheyHappened) {
  QStringList acknowledged;
  EventLog log(acknowledged);
  Notice earlier = alarm_notice("corrupt", "heard of last");
  earlier.time -= std::chrono::seconds(5);
  log.add(alarm_notice("missed", "heard of first"));
  log.add(earlier);
  EXPECT_EQ(log.alarms().front()->notice.text, "heard of last");
}

TEST(EventLog, AFloodOfEventsNeverPushesOutAnAlarm) {
  QStringList acknowledged;
  EventLog log(acknowledged);
  log.add(alarm_notice("died", "the archiver died"));
  for (int event = 0; event < EventLog::most_entries + 10; ++event) log.add({.text = "noise"});
  EXPECT_EQ(log.rows(), EventLog::most_entries);
  ASSERT_EQ(log.alarms().size(), 1);
}

TEST(EventLog, WhatWasAcknowledgedStaysSoForTheNextConsoleButNothingLaterDoes) {
  Notice dated = alarm_notice("corrupt", "frame 9 is corrupt");
  Notice counted = alarm_notice("missed", "missed 2");
  dated.run_id = counted.run_id = 7;
  QStringList acknowledged;
  EventLog first(acknowledged);
  first.add(dated);
  first.add(counted);
  first.acknowledge_all();

  EventLog next(acknowledged);
  counted.undated = true;
  counted.time += std::chrono::hours(1);
  next.add(dated);
  next.add(counted);
  EXPECT_TRUE(next.alarms().empty());
  dated.time += std::chrono::nanoseconds(1);
  counted.text = "missed 3";
  next.add(dated);
  next.add(counted);
  EXPECT_EQ(next.alarms().size(), 2);
}

TEST(EventLog, AStormKeepsItsAdvice) {
  QStringList acknowledged;
  EventLog log(acknowledged);
  log.add(alarm_notice("dropped", "dropped 3: raise --slots, or lower --arena"));
  log.add(alarm_notice("dropped", "and 9 more of the kind \"dropped\""));
  EXPECT_EQ(log.alarms().at(0)->notice.text, "dropped 3: raise “Slots”");
  log.acknowledge_all();
  log.add(alarm_notice("dropped", "and 2 more of the kind \"dropped\""));
  EXPECT_TRUE(log.alarms().empty());
}

TEST(EventLog, TwoLimitsOnOneReadingAreTwoFaults) {
  QStringList acknowledged;
  EventLog log(acknowledged);
  log.add(alarm_notice("limit", "frame 7 trips a.max above 9 K, at 10 K"));
  log.add(alarm_notice("limit", "frame 8 trips a.max above 20 K, at 21 K"));
  log.add(alarm_notice("limit", "frame 99 trips a.max above 9 K, at 11 K"));
  EXPECT_EQ(log.alarms().size(), 2);
}

TEST(EventLog, SavedTextStaysTextInASpreadsheet) {
  QStringList acknowledged;
  EventLog log(acknowledged);
  log.add(alarm_notice("note", "=1+1, \"so\"\nµ"));
  EXPECT_THAT(log.csv().toStdString(),
              testing::EndsWith("Z,alarm,cam,sync,note,1,\"'=1+1, \"\"so\"\"\nµ\"\n"));
}

}  // namespace
}  // namespace ringside::ui
