#include "fuzzer/triage/grouping.h"

#include <gmock/gmock.h>

#include "fuzzer/triage/archive.h"
#include "fuzzer/triage/releases.h"
#include "tests/corpus/sample.h"
#include "tests/temporary_folder.h"

namespace emifuzz::fuzzer::triage {
namespace {

using corpus::Finding;
using corpus::State;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

/// Each digit stands for ten blocks.
Finding running(const std::string& id, const std::string& bucket, std::string_view code) {
  Finding finding = tests::sample_finding(id, bucket, id);
  finding.shape = {bucket};
  finding.clues = {.symptom = "value", .binary = "build"};
  for (const char part : code)
    for (unsigned block = 0; block < 10; ++block)
      finding.clues.blocks.push_back({(static_cast<unsigned>(part) * 10) + block, 200});
  return finding;
}

bool have_one_cause(const Finding& left, const Finding& right) {
  return linkage(std::vector<corpus::StoredFinding>{{.finding = left}},
                 std::vector<corpus::StoredFinding>{{.finding = right}}) >= kSameCause;
}

TEST(Linkage, GoesByBlocksAndNotByBucketsWhereThereAreBlocks) {
  EXPECT_TRUE(have_one_cause(running("a", "g1", "123"), running("b", "g2", "1234")));
  EXPECT_FALSE(have_one_cause(running("a", "g1", "123"), running("b", "g1", "345")));
}

TEST(Linkage, JoinsTwoFindingsWithOneReproducerWhateverTheirBlocks) {
  Finding again = running("b", "g1", "345");
  again.evidence.repro = running("a", "g1", "123").evidence.repro;
  EXPECT_TRUE(have_one_cause(running("a", "g1", "123"), again));
}

TEST(Linkage, NeverComparesTheBlocksOfTwoBinaries) {
  Finding elsewhere = running("b", "g2", "123");
  elsewhere.clues.binary = "another";
  EXPECT_FALSE(have_one_cause(running("a", "g1", "123"), elsewhere));
  elsewhere.bucket = "g1";
  EXPECT_TRUE(have_one_cause(running("a", "g1", "789"), elsewhere));
}

TEST(Linkage, TakesANewFormThatRunsTheCoreOfAGroup) {
  const std::vector<corpus::StoredFinding> group = {{.finding = running("a", "g1", "123")},
                                                    {.finding = running("b", "g2", "145")}};
  const Finding form = running("c", "g3", "167");
  EXPECT_FALSE(have_one_cause(group.front().finding, form));
  EXPECT_GE(linkage(group, std::vector<corpus::StoredFinding>{{.finding = form}}), kSameCause);
  EXPECT_EQ(core_of(group).value().blocks.size(), 10);
}

TEST(Linkage, WithoutBlocksGoesByStacksErrorsAndCures) {
  const auto with = [](const std::string& bucket, const std::string& kind, corpus::Clues clues,
                       std::vector<std::string> shape = {}) {
    Finding finding = tests::sample_finding(bucket, bucket);
    finding.evidence.kind = kind;
    finding.clues = std::move(clues);
    finding.shape = std::move(shape);
    return finding;
  };
  EXPECT_TRUE(have_one_cause(with("g1", "crash", {.stack = {"f", "g", "h"}}),
                             with("g2", "crash", {.stack = {"f", "g", "i"}})));
  EXPECT_FALSE(
      have_one_cause(with("g1", "crash", {.stack = {"f", "g"}}), with("g2", "crash", {.stack = {"f", "h"}})));
  const Finding error = with("g1", "internal-error", {"no such binding", {"a", "b"}});
  EXPECT_TRUE(have_one_cause(error, with("g2", "internal-error", {"no such binding", {"b"}})));
  EXPECT_FALSE(have_one_cause(error, with("g2", "internal-error", {"no such binding", {"c"}})));
  EXPECT_FALSE(have_one_cause(error, with("g2", "internal-error", {"null pointer", {"b"}})));
  const Finding wrong = with("g1", "wrong-result", {"value", {"a"}}, {"x", "y"});
  EXPECT_TRUE(have_one_cause(wrong, with("g2", "wrong-result", {"value", {"a"}}, {"x", "y", "z"})));
  EXPECT_FALSE(have_one_cause(wrong, with("g2", "wrong-result", {"value", {"a", "b"}}, {"x", "y", "z"})));
  EXPECT_FALSE(have_one_cause(wrong, with("g2", "wrong-result", {"value", {"a"}}, {"x", "z"})));
}

TEST(Releases, TellFindingsApartButForThoseBeforeACommonFailure) {
  Finding left = running("a", "g1", "123");
  Finding right = running("b", "g1", "123");
  left.releases = {{"0.8", "", true}, {"0.9", "", true}, {"2.0", "", false}};
  right.releases = {{"0.8", "", false}, {"0.9", "", true}, {"2.0", "", false}};
  EXPECT_TRUE(have_one_cause(left, right));
  right.releases[1].fails = false;
  EXPECT_FALSE(have_one_cause(left, right));
  right.releases = {{"2.0", "", true}};
  EXPECT_FALSE(have_one_cause(left, right));
}

class Grouping : public testing::Test {
 protected:
  Grouping() { corpus::make_folder(corpus::stage_folder(root, corpus::Stage::reduced)); }

  /// Writes each group on disk as its findings' ids.
  std::vector<std::string> groups() {
    std::vector<std::string> all;
    for (const Group& group : survey(root).groups) {
      std::string& ids = all.emplace_back();
      for (const corpus::StoredFinding& member : group.members) ids += member.finding.id;
    }
    return all;
  }

  void regroup_folder() {
    std::vector<Group> all = survey(root).groups;
    regroup(all);
  }

  tests::TemporaryFolder folder;
  const corpus::Path root = folder.path();
  corpus::Ledger ledger;
};

TEST_F(Grouping, TwoCausesInOneBucketGetTwoIds) {
  Archive archive(survey(root), ledger, {});
  EXPECT_EQ(archive.file(running("a", "g1", "123")).group, "g1");
  const Filing other = archive.file(running("b", "g1", "789"));
  EXPECT_EQ(other.as, Filing::As::new_group);
  EXPECT_EQ(corpus::load_finding(other.folder.value()).finding.group, other.group);
  EXPECT_THAT(groups(), UnorderedElementsAre("a", "b"));
}

TEST_F(Grouping, AFindingThatBridgesTwoGroupsJoinsThemAndKeepsTheirIdsAndCounts) {
  Archive archive(survey(root), ledger, {});
  archive.file(running("a", "g1", "1234"));
  archive.file(running("b", "g2", "3456"));
  ASSERT_THAT(groups(), UnorderedElementsAre("a", "b"));
  const Filing filing = archive.file(running("c", "g3", "34"));
  ASSERT_THAT(groups(), ElementsAre("abc"));
  EXPECT_THAT(survey(root).groups.front().former_ids(), testing::Contains(filing.joined.at(0)));
  EXPECT_EQ(ledger.groups.size(), 1);
  EXPECT_EQ(ledger.groups.at(filing.group).reduced, 3);
}

TEST_F(Grouping, AKnownBugHidesItsOtherFormsAndNoOtherCauseOfItsBucket) {
  const KnownBugs known{{{.id = "g1", .members = {{.finding = running("k", "g1", "123")}}}}};
  Archive archive(survey(root), ledger, known);
  EXPECT_EQ(archive.file(running("a", "g2", "1234")).as, Filing::As::known);
  const Filing other = archive.file(running("b", "g1", "789"));
  EXPECT_EQ(other.as, Filing::As::new_group);
  EXPECT_NE(other.group, "g1");
  EXPECT_TRUE(ledger.groups.at("g1").known);
}

TEST_F(Grouping, ACauseIsWellKnownAfterManyReductions) {
  Archive archive(survey(root), ledger, {});
  for (std::uint64_t count = 0; count < Archive::kWellKnownReductions; ++count) {
    EXPECT_TRUE(archive.well_known().empty());
    archive.file(running(std::to_string(count), "g1", "123"));
  }
  EXPECT_EQ(archive.well_known().at(0).clues.blocks.size(), 30);
}

TEST_F(Grouping, ARunningArchiveFollowsWhatPeopleDo) {
  Archive archive(survey(root), ledger, {});
  archive.file(running("a", "g1", "123"));
  archive.file(running("b", "g2", "789"));
  std::vector<Group> all = survey(root).groups;
  join(all.at(0), all.at(1), Decider::person);
  EXPECT_EQ(archive.file(running("c", "g2", "789")).group, "g1");
  EXPECT_THAT(groups(), ElementsAre("abc"));
  EXPECT_EQ(ledger.groups.at("g1").reduced, 3);
}

TEST_F(Grouping, RegroupingSplitsAndJoinsAndKeepsTheMarks) {
  corpus::save_mark(corpus::add_finding(root, running("a", "g1", "123")), {State::reported, "post"});
  corpus::add_finding(root, running("b", "g1", "789"));
  corpus::add_finding(root, running("c", "g2", "1234"));
  corpus::save_mark(corpus::add_finding(root, running("d", "g3", "123")), {State::invalid});
  regroup_folder();
  const std::vector<std::string> once = groups();
  EXPECT_THAT(once,
              testing::AnyOf(UnorderedElementsAre("ac", "b", "d"), UnorderedElementsAre("a", "b", "cd")));
  for (const char* id : {"a", "b"})
    EXPECT_EQ(corpus::load_mark(root / "findings" / id), (corpus::Mark{State::reported, "post"}));
  EXPECT_EQ(corpus::load_mark(root / "findings/d").value().state, State::invalid);
  regroup_folder();
  EXPECT_EQ(groups(), once);
}

TEST_F(Grouping, RegroupingTakesBackNoDecisionOfAPerson) {
  for (const auto& [id, bucket, code] :
       {std::tuple("a", "g1", "123"), {"b", "g1", "123"}, {"c", "g2", "789"}})
    corpus::add_finding(root, running(id, bucket, code));
  std::vector<Group> all = survey(root).groups;
  split(all.at(0), [](const Finding& finding) { return finding.id == "b"; }, all, Decider::person);
  join(all.at(0), all.at(1), Decider::person);
  regroup_folder();
  EXPECT_THAT(groups(), UnorderedElementsAre("ac", "b"));
}

TEST_F(Grouping, AFindingThatWasSplitOffDoesNotInheritTheIdOfItsOldGroup) {
  for (const auto& [id, bucket] : {std::pair("a", "g1"), {"b", "g1"}, {"c", "g2"}})
    corpus::add_finding(root, running(id, bucket, "123"));
  std::vector<Group> all = survey(root).groups;
  EXPECT_TRUE(split(
                  all.at(0), [](const Finding& finding) { return finding.id == "a"; }, all, Decider::person)
                  .former_ids()
                  .empty());
}

TEST_F(Grouping, AMergeFollowsASplitAndKeepsAllOfANewGroup) {
  const tests::TemporaryFolder source;
  for (const char* id : {"a", "b", "c", "d", "e"})
    corpus::add_finding(source.path(), running(id, "g1", "123"));
  const auto merge = [&] {
    Archive archive(survey(root), ledger, {});
    for (const Group& group : survey(source.path()).groups) archive.adopt(group);
  };
  merge();
  EXPECT_THAT(groups(), ElementsAre("abcde"));
  std::vector<Group> all = survey(source.path()).groups;
  split(all.at(0), [](const Finding& finding) { return finding.id == "b"; }, all, Decider::person);
  merge();
  EXPECT_THAT(groups(), UnorderedElementsAre("acde", "b"));
}

TEST_F(Grouping, TheEvidenceOfAFindingIsStored) {
  Finding finding = running("a", "g1", "12");
  finding.bucket = "g0";
  finding.former_groups = {"g2"};
  finding.is_pinned = true;
  finding.facts = {{"cure", "x", "SET x = off"}};
  finding.releases = {{"2.0", "id", false, "(1)"}};
  finding.last_seen = {"1.5", "id", "2031-01-01T00:00:00Z"};
  EXPECT_EQ(corpus::load_finding(corpus::add_finding(root, finding)).finding, finding);
}

}  // namespace
}  // namespace emifuzz::fuzzer::triage
