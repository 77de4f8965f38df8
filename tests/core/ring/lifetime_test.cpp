#include <grp.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <csignal>
#include <deque>
#include <fstream>

#include "core/ring/name.hpp"
#include "tests/core/ring/ring_test.hpp"

namespace ringside::test {
namespace {

class Lifetime : public RingTest {
 protected:
  [[nodiscard]] bool is_named() const { return std::filesystem::exists(ring::path_of(name)); }
  [[nodiscard]] std::function<int()> producer_of(std::uint64_t blocks) const {
    return [this, blocks]() -> int {
      auto producer = create({.slots = 8});
      publish(producer, blocks);
      Child::idle();
    };
  }
  [[nodiscard]] std::function<int()> idle_consumer() const {
    return [this]() -> int {
      const auto consumer = attach();
      Child::idle();
    };
  }
};

TEST_F(Lifetime, BadNamesAreRefused) {
  for (const std::string& bad :
       {std::string(), std::string("-x"), std::string("a/b"), std::string(".."), std::string("a b"),
        std::string("é"), std::string(65, 'a'), std::string("a\0b", 3)}) {
    EXPECT_THAT(error_of([&] { (void)Producer::create(bad, {.max_size = 8}); }),
                HasSubstr("cannot name a ring"));
    EXPECT_THAT(error_of([&] { (void)Consumer::attach(bad); }), HasSubstr("cannot name a ring"));
  }
}

TEST_F(Lifetime, TheLastToLeaveRemovesTheRing) {
  auto producer = create({.slots = 2});
  std::optional consumer(attach());
  producer.finish();
  EXPECT_TRUE(is_named());
  consumer.reset();
  EXPECT_FALSE(is_named());
}

TEST_F(Lifetime, ALeaverOfAnOldRunLeavesTheNewRunsNameAlone) {
  auto old_run = create({.slots = 2});
  std::optional straggler(attach());
  old_run.finish();
  auto new_run = create({.slots = 4});
  straggler.reset();
  EXPECT_EQ(ring::Observer::open(name).info().slots, 4U);
}

TEST_F(Lifetime, ASecondProducerIsRefused) {
  auto producer = create({.slots = 2});
  EXPECT_THAT(error_of([&] { (void)create({}); }), HasSubstr("already has a live producer"));
  EXPECT_TRUE(ring::observer_of(producer).still_named());
}

TEST_F(Lifetime, OfProducersStartedTogetherExactlyOneWins) {
  Child killed(producer_of(1));
  ASSERT_TRUE(comes_to_publish(1));
  killed.kill();
  std::deque<Child> rivals;
  for (int rival = 0; rival < 6; ++rival) {
    rivals.emplace_back([this] {
      return error_of([&] { producer_of(2)(); }).find("live producer") != std::string::npos ? 7 : 1;
    });
  }
  ASSERT_TRUE(eventually([&] { return std::ranges::count_if(rivals, &Child::has_ended) == 5; }));
  for (Child& rival : rivals) {
    EXPECT_TRUE(rival.has_ended() ? rival.wait() == 7 : rival.pid() == snapshot().producer.pid);
  }
}

TEST_F(Lifetime, AKilledProducersRingStaysUntilTheNextTakesItsPlace) {
  Child child(producer_of(3));
  ASSERT_TRUE(comes_to_publish(3));
  std::optional consumer(attach({.from_start = true}));
  child.kill();
  EXPECT_THAT(drain(*consumer), ElementsAre(0, 1, 2));
  EXPECT_EQ(consumer->next().status(), Status::ended);
  EXPECT_EQ(consumer->end(), End::producer_lost);
  consumer.reset();
  EXPECT_EQ(snapshot().end, End::producer_lost);

  std::string warnings;
  auto next = create({.max_size = 999, .on_warning = [&](const auto& text) { warnings += text; }});
  EXPECT_THAT(warnings, HasSubstr("died"));
}

TEST_F(Lifetime, KilledConsumersFreeTheProducerAndTheirPlacesWithoutEnd) {
  auto producer = create({.slots = 2});
  for (int death = 0; death < 140; ++death) {
    Child child(idle_consumer());
    ASSERT_EQ(producer.wait_for_consumers(1), Status::ok);
    ASSERT_EQ(publish(producer, 3), Status::full);
    child.kill();
    ASSERT_TRUE(producer.claim(8));
  }
  for (const auto& consumer : snapshot().consumers) {
    EXPECT_EQ(consumer.presence, ring::Presence::dead);
    EXPECT_EQ(consumer.ledger, (Ledger{.pending = 2}));
  }
}

TEST_F(Lifetime, APausedConsumerIsNeverTakenForDead) {
  auto producer = create({.slots = 2});
  Child child(idle_consumer());
  ASSERT_EQ(producer.wait_for_consumers(1), Status::ok);
  child.pause();
  publish(producer, 2);
  EXPECT_EQ(producer.claim(8, 300ms).status(), Status::timeout);
  EXPECT_EQ(snapshot().consumers.at(0).presence, ring::Presence::alive);
}

TEST_F(Lifetime, EveryoneGoesOnWhenTheNameIsRemoved) {
  auto producer = create({.slots = 2});
  auto consumer = attach();
  std::filesystem::remove(ring::path_of(name));
  EXPECT_FALSE(ring::observer_of(producer).still_named());
  publish(producer, 2);
  EXPECT_EQ(publish(producer), Status::full);
  producer.finish();
  EXPECT_THAT(drain(consumer), ElementsAre(0, 1));
  EXPECT_EQ(consumer.end(), End::finished);
}

TEST_F(Lifetime, AForkedChildCannotEndOrMoveItsParentsPlaces) {
  std::optional producer(create({.slots = 2}));
  std::optional consumer(attach());
  publish(*producer);
  auto block = consumer->next();
  Child child([&] {
    const bool refused = error_of([&] { (void)producer->claim(8); }).ends_with("after fork") &&
                         error_of([&] { (void)consumer->next(); }).ends_with("after fork");
    (void)block->release();
    consumer.reset();
    producer.reset();
    return refused ? 0 : 1;
  });
  EXPECT_EQ(child.wait(), 0);
  EXPECT_EQ(snapshot().end, End::running);
  EXPECT_EQ(snapshot().consumers.at(0).presence, ring::Presence::alive);
  EXPECT_EQ(snapshot().consumers.at(0).cursor, 0U);
}

TEST_F(Lifetime, ABlockInAForkedChildIsNotHeldByItsParent) {
  auto producer = create({.slots = 2});
  auto consumer = attach();
  publish(producer);
  auto block = consumer.next();
  Child child([&] { return comes_to_publish(3) && !block->release() ? 0 : 1; });
  EXPECT_TRUE(block->release());
  publish(producer, 2);
  EXPECT_EQ(child.wait(), 0);
}

TEST_F(Lifetime, AForkedChildDoesNotKeepItsDeadParentAlive) {
  std::array<int, 2> pipe{};
  ASSERT_EQ(::pipe(pipe.data()), 0);
  Child parent([&]() -> int {
    auto producer = create({.slots = 2});
    if (::fork() == 0) {
      ::close(pipe[1]);
      char until_the_test_ends = 0;
      ::_exit(static_cast<int>(::read(pipe[0], &until_the_test_ends, 1)));
    }
    publish(producer);
    Child::idle();
  });
  ASSERT_TRUE(comes_to_publish(1));
  parent.kill();
  EXPECT_TRUE(eventually([&] { return snapshot().end == End::producer_lost; }));
  for (const int end : pipe) ::close(end);
}

TEST_F(Lifetime, AnotherUserNeedsTheGroup) {
  if (::geteuid() != 0) GTEST_SKIP() << "only root can become another user";
  const auto attach_as = [this](gid_t group) {
    return Child([&] {
             if (::setgroups(0, nullptr) != 0 || ::setgid(group) != 0 || ::setuid(54321) != 0) {
               return 2;
             }
             return int{error_of([&] { (void)attach(); }).find("another user") !=
                        std::string::npos};
           })
        .wait();
  };
  create({.slots = 2}).finish();
  auto own = create({.slots = 2});
  EXPECT_EQ(attach_as(0), 1);
  own.finish();
  auto shared = create({.slots = 2, .unix_group = "4321"});
  EXPECT_EQ(attach_as(1234), 1);
  EXPECT_EQ(attach_as(4321), 0);
  EXPECT_EQ(snapshot().consumers.size(), 1U);
}

}  // namespace
}  // namespace ringside::test
