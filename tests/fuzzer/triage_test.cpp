#include <algorithm>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fuzzer/triage/queue.h"
#include "fuzzer/triage/records.h"
#include "fuzzer/triage/reduce.h"
#include "fuzzer/triage/releases.h"
#include "fuzzer/triage/replay.h"
#include "tests/corpus/sample.h"
#include "tests/planted/toy/toy_system.h"
#include "tests/temporary_folder.h"

namespace emifuzz::fuzzer::triage {
namespace {

using corpus::Stage;
using corpus::State;
using testing::ElementsAre;
using tests::sample_finding;

class BacklogTest : public testing::Test {
 protected:
  std::string next_id(bool promising_only = false) {
    return backlog.take(promising_only).value_or(Backlog::Entry{"nothing"}).id;
  }
  void learn_repeats(const std::string& signature, int times) {
    for (int i = 0; i < times; ++i) backlog.learn(signature, "g1", /*group_is_new=*/false);
  }

  std::map<std::string, corpus::SignatureRecord> history;
  Backlog backlog{history};
};

TEST_F(BacklogTest, NewLookingSignaturesComeFirst) {
  learn_repeats("join view", 5);
  backlog.learn("index", "g2", /*group_is_new=*/true);
  for (const char* signature : {"join view", "index", "join view index", "window"})
    backlog.offer({signature, signature});
  EXPECT_EQ(next_id(), "window");
  EXPECT_EQ(next_id(), "join view index");
  EXPECT_EQ(next_id(), "index");
  EXPECT_EQ(next_id(/*promising_only=*/true), "nothing");
  EXPECT_EQ(next_id(), "join view");
}

TEST_F(BacklogTest, RareWordsDoNotHideThatASignatureHasAllThatAGroupShares) {
  backlog.offer({"repeat", "join view rollup"});
  backlog.offer({"other", "join limit order"});
  for (const char* signature : {"join view limit", "view order join"})
    backlog.learn(signature, "g1", /*group_is_new=*/false);
  EXPECT_EQ(next_id(), "other");

  Backlog resumed(history);
  resumed.offer({"repeat", "join view rollup"});
  resumed.offer({"other", "join limit order"});
  EXPECT_EQ(resumed.take(/*promising_only=*/false)->id, "other");
}

TEST_F(BacklogTest, AStaleSignatureIsStillSampledInAFloodOfNewOnes) {
  learn_repeats("common", 50);
  backlog.offer({"stale", "common"});
  for (int i = 0; i < 1000; ++i) backlog.offer({"fresh", "word" + std::to_string(i)});
  EXPECT_EQ(backlog.size(), Backlog::kCapacity);
  std::vector<std::string> taken;
  for (unsigned i = 0; i < Backlog::kSamplingPeriod; ++i) taken.push_back(next_id(/*promising_only=*/true));
  EXPECT_EQ(std::count(taken.begin(), taken.end(), "stale"), 1);
}

TEST_F(BacklogTest, WhenFullItMakesRoomOnlyForWhatLooksNewer) {
  learn_repeats("join", 9);
  for (std::size_t i = 0; i < Backlog::kCapacity; ++i) backlog.offer({"old", "join " + std::to_string(i)});
  EXPECT_EQ(backlog.offer({"alike", "join join"})->id, "alike");
  EXPECT_EQ(backlog.offer({"novel", "window frame"})->id, "old");
  EXPECT_EQ(next_id(), "novel");
}

TEST_F(BacklogTest, OneSignatureCannotFillItAndAHopelessEntryIsNotTakenAgain) {
  for (int i = 0; i < 100; ++i) backlog.offer({std::to_string(i), "same", 1, Backlog::kMaxAttempts});
  EXPECT_LT(backlog.size(), 10);
  EXPECT_FALSE(backlog.has_work(/*promising_only=*/false));
}

class ArchiveTest : public testing::Test {
 protected:
  ArchiveTest() { corpus::make_folder(root / "findings"); }

  std::vector<std::string> kept(const char* stage = "findings") {
    std::vector<std::string> ids;
    for (const corpus::Path& path : corpus::list_folder(root / stage)) ids.push_back(path.filename());
    return ids;
  }

  tests::TemporaryFolder folder;
  const corpus::Path root = folder.path();
  corpus::Ledger ledger;
};

TEST_F(ArchiveTest, KeepsTheSmallestDifferentOnesAndCountsAll) {
  Archive archive(survey(root), ledger, {});
  EXPECT_EQ(archive.file(sample_finding("a", "g1", "55555")).as, Filing::As::new_group);
  for (const auto& [id, repro] :
       {std::pair{"b", "4444"}, {"c", "22"}, {"d", "22"}, {"e", "333"}, {"f", "666666"}})
    EXPECT_EQ(archive.file(sample_finding(id, "g1", repro)).as, Filing::As::repeat);
  EXPECT_THAT(kept(), ElementsAre("b", "c", "e"));
  EXPECT_EQ(ledger.groups["g1"].reduced, 6);
  EXPECT_EQ(ledger.groups["g1"].relations, (corpus::Counts{{"negate", 6}}));
}

TEST_F(ArchiveTest, AMarkedGroupStaysAsItIsButAFixedOneReturns) {
  Archive archive(survey(root), ledger, {});
  const corpus::Path first = *archive.file(sample_finding("a", "g1", "55555")).folder;
  corpus::save_mark(first, {State::reported});
  EXPECT_EQ(archive.file(sample_finding("b", "g1", "1")).folder, std::nullopt);
  EXPECT_FALSE(survey(root).has_news());
  corpus::save_mark(first, {State::fixed});
  EXPECT_EQ(archive.file(sample_finding("c", "g1", "1")).as, Filing::As::returned);
  EXPECT_TRUE(survey(root).has_news());
}

TEST_F(ArchiveTest, KnownBugsArePassedOverUnlessMarkedFixed) {
  const tests::TemporaryFolder elsewhere;
  corpus::add_finding(elsewhere.path(), sample_finding("a", "g1"));
  corpus::save_mark(corpus::add_finding(elsewhere.path(), sample_finding("b", "g2")), {State::fixed});
  KnownBugs known;
  known.add(survey(elsewhere.path()));
  Archive archive(survey(root), ledger, known);
  EXPECT_EQ(archive.file(sample_finding("c", "g1")).as, Filing::As::known);
  EXPECT_EQ(archive.file(sample_finding("d", "g2")).as, Filing::As::new_group);
  EXPECT_THAT(kept(), ElementsAre("d"));
}

TEST_F(ArchiveTest, AFailureIsOnDiskFromTheStartAndInNoGroupUntilItIsReduced) {
  corpus::Finding finding = sample_finding("a", "");
  finding.stage = Stage::pending;
  TriageQueue(survey(root), ledger, {}).admit(finding);
  EXPECT_THAT(kept("pending"), ElementsAre("a"));
  EXPECT_EQ(survey(root).groups.size(), 0);

  TriageQueue resumed(survey(root), ledger, {});
  EXPECT_EQ(resumed.lend(/*promising_only=*/true), finding);
  resumed.file(sample_finding("a"));
  EXPECT_THAT(kept("pending"), ElementsAre());
  EXPECT_THAT(kept(), ElementsAre("a"));
  resumed.admit(finding);
  EXPECT_EQ(ledger.groups["g1"].alike, 1);
}

TEST_F(ArchiveTest, AKillBetweenFilingAndTidyingLeavesOneFinding) {
  corpus::Finding finding = sample_finding("a");
  corpus::add_finding(root, finding);
  finding.stage = Stage::pending;
  corpus::add_finding(root, finding);
  EXPECT_EQ(survey(root).pending.size(), 0);
  EXPECT_EQ(TriageQueue(survey(root), ledger, {}).pending(), 0);
  EXPECT_THAT(kept("pending"), ElementsAre());
}

corpus::Finding reduce_toy(const std::string& bugs, const std::string& text,
                           const ReduceOptions& options = {}) {
  const auto domain = tests::toy_system().open({.release = "1.0:" + bugs});
  const oracles::Failure failure = domain.checker->check({"case", text}, {}).failures.at(0);
  return reduce(domain, new_finding(failure, target_of(domain), ".toy"), options);
}

TEST(Reduce, ConfirmsShrinksAndGroupsByCause) {
  const corpus::Finding finding = reduce_toy("wrong", "1 2 13 4");
  EXPECT_EQ(finding.stage, Stage::reduced);
  EXPECT_EQ(finding.confirmation, (corpus::Confirmation{3, 3}));
  EXPECT_EQ(finding.evidence.repro, "2\n13\n");
  EXPECT_EQ(finding.first_case, "1\n2\n13\n4\n");
  EXPECT_EQ(finding.evidence.signature, "culprit=13 length=4");
  EXPECT_EQ(finding.group, reduce_toy("wrong", "9 13").group);
  EXPECT_NE(finding.group, reduce_toy("wrong", "2 77").group);
}

TEST(Reduce, WhatDoesNotFailAgainIsFlaky) {
  const corpus::Finding finding = reduce_toy("flaky", "1 2 55");
  EXPECT_EQ(finding.stage, Stage::flaky);
  EXPECT_EQ(finding.confirmation, (corpus::Confirmation{0, 3}));
  EXPECT_EQ(finding.group, "");
}

TEST(Reduce, AStoppedReductionHasNoGroupUntilItsLastAttempt) {
  const auto at_once = [] { return true; };
  const corpus::Finding stopped = reduce_toy("wrong,endless", "1 2 13", {.should_stop = at_once});
  EXPECT_EQ(stopped.stage, Stage::pending);
  EXPECT_EQ(stopped.evidence.repro, "2\n13\n");
  const corpus::Finding last =
      reduce_toy("wrong,endless", "1 2 13", {.should_stop = at_once, .last_attempt = true});
  EXPECT_EQ(last.stage, Stage::reduced);
  EXPECT_FALSE(last.reduction.complete);
}

TEST(History, ShowsAVersionTwiceOnlyIfItsBuildsDisagree) {
  corpus::Finding finding;
  finding.target = {.version = "2.0", .build = "own"};
  finding.releases = {
      {"2.0", "same", true}, {"1.0", "a", false}, {"1.0", "b", false}, {"2.0", "mended", false}};
  std::vector<std::string> shown;
  for (const corpus::ReleaseResult& each : versions_of(finding))
    shown.push_back(each.version + (each.fails ? " fails" : " passes"));
  EXPECT_THAT(shown, ElementsAre("1.0 passes", "2.0 fails", "2.0 (another build) passes"));
}

TEST(History, OrdersByVersionAndSkipsWhatCannotTell) {
  const auto result = [](const char* version, CaseStatus status) {
    return CaseResult{.target = {.version = version}, .status = status};
  };
  const History history =
      trace_history({result("3.30.1", CaseStatus::cannot_tell), result("3.10.0", CaseStatus::fails),
                     result("3.9.2", CaseStatus::passes), result("3.40.0", CaseStatus::passes),
                     result("3.20.0", CaseStatus::passes), result("3.28.0", CaseStatus::fails)});
  EXPECT_EQ(history.results.at(*history.first_bad).target.version, "3.10.0");
  EXPECT_EQ(history.results.at(*history.first_fixed).target.version, "3.40.0");
}

}  // namespace
}  // namespace emifuzz::fuzzer::triage
