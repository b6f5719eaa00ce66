// A folder of findings lives for weeks, while people sort its groups and its target changes.

#include <gmock/gmock.h>

#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Nightly : public Session {
 protected:
  /// The folder `out` gets one group for 13 and one for 77.
  Nightly() : Session("tests/emifuzz_toy") {
    home.write("seeds/a.toy", "1 13");
    home.write("seeds/b.toy", "2 77");
    home.write("seeds/c.toy", "3 4");
    run("--lib 1.0:wrong");
    thirteen = group_of(13, "id");
    seventy_seven = group_of(77, "id");
  }

  Result run(const std::string& options, const std::string& folder = "out") {
    return emifuzz("run toy --jobs 1 --seed 1 --runs 3 --corpus seeds --out " + folder + " " + options);
  }
  std::string group_of(int culprit, const std::string& key, const std::string& folder = "out") {
    return emifuzz("findings --json " + folder)
        .json(".groups[] | select(any(.findings[]; .blame == \"number " + std::to_string(culprit) +
              "\")) | ." + key);
  }
  double groups() { return emifuzz("findings out --json").number(".groups | length"); }

  std::string thirteen;
  std::string seventy_seven;
};

TEST_F(Nightly, ADuplicateKeepsItsIdAndItsMarkAndCanBeSplitOffAgain) {
  emifuzz("mark --out out " + thirteen + " reported --note post");
  emifuzz("mark --out out " + seventy_seven + " known --note mine");
  ASSERT_EQ(emifuzz("mark --out out " + seventy_seven + " duplicate --of " + thirteen).status, 0);
  EXPECT_EQ(emifuzz("regroup out").status, 0);
  run("--lib 1.0:wrong");
  ASSERT_EQ(groups(), 1);
  EXPECT_EQ(group_of(77, "state"), "reported");
  EXPECT_THAT(group_of(77, "note"), AllOf(HasSubstr("post"), HasSubstr("was known: mine")));
  const Result shown = emifuzz("show --json --out out " + seventy_seven);
  EXPECT_EQ(shown.json(".finding.blame"), "number 77");
  EXPECT_EQ(shown.json(".finding.group"), thirteen);

  ASSERT_EQ(emifuzz("split --out out " + seventy_seven).status, 0);
  emifuzz("regroup out");
  EXPECT_EQ(group_of(77, "id"), seventy_seven);
  EXPECT_EQ(group_of(13, "id"), thirteen);
  EXPECT_EQ(group_of(13, "state"), "reported");
}

TEST_F(Nightly, WrongRequestsChangeNothing) {
  run("--lib 1.0:wrong", "other");
  const std::string finding = group_of(13, "findings[0].id");
  for (const auto& [command, cause] :
       {std::pair<std::string, const char*>{"mark " + thirteen + " duplicate", "--of"},
        {"mark " + thirteen + " known --of " + seventy_seven, "go together"},
        {"mark " + thirteen + " duplicate --of " + thirteen, "one group already"},
        {"mark " + thirteen + " duplicate --of other/findings/" + finding, "same folder"},
        {"split " + thirteen, "the group itself"},
        {"split " + finding, "no finding would be left"},
        {"split " + finding + " " + seventy_seven, "different groups"}}) {
    const Result result = emifuzz(command + " --out out");
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  EXPECT_EQ(groups(), 2);
}

TEST_F(Nightly, AFolderGoesToANewBuildOnlyWhenAskedAndShowsWhatWasFixed) {
  emifuzz("mark --out out " + thirteen + " reported --note post");
  const Result refused = run("--lib 2.0:half");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--carry-over"));

  const Result result = run("--lib 2.0:half --carry-over --json");
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("fixed group " + thirteen), HasSubstr("1 group fixed, 1 still failing")));
  EXPECT_EQ(result.json(".target.version"), "2.0");
  EXPECT_EQ(group_of(13, "state"), "fixed");
  EXPECT_EQ(group_of(13, "note"), "passes on 2.0; was reported: post");
  EXPECT_EQ(group_of(13, "last_seen.version"), "1.0");
  EXPECT_EQ(group_of(77, "first_seen.version"), "1.0");
  EXPECT_EQ(group_of(77, "last_seen.version"), "2.0");
  EXPECT_THAT(emifuzz("findings out").out, HasSubstr("LAST SEEN"));
  EXPECT_NE(shell("cat out/corpus/*").out.find("3 4"), std::string::npos);
  EXPECT_EQ(run("--lib 2.0:half").status, 1);

  EXPECT_THAT(run("--lib 3.0:wrong --carry-over").err, HasSubstr("returned group " + thirteen));
  EXPECT_EQ(group_of(13, "state"), "new");
  EXPECT_EQ(groups(), 2);
}

TEST_F(Nightly, ABuildThatCannotCheckAFindingHasNotFixedIt) {
  run("--lib 2.0:undecided --carry-over");
  EXPECT_EQ(group_of(13, "state"), "new");
  EXPECT_EQ(run("--lib 3.0:broken --carry-over").status, 3);
  EXPECT_EQ(group_of(13, "state"), "new");
}

TEST_F(Nightly, AnOlderBuildFixesNothing) {
  run("--lib 0.5:half --carry-over");
  EXPECT_EQ(group_of(13, "state"), "new");
}

TEST_F(Nightly, AJoinedGroupStillTakesItsBugWhenAPartOfItIsFixed) {
  emifuzz("mark --out out " + thirteen + " duplicate --of " + seventy_seven);
  home.write("seeds/0.toy", "5 77");
  run("--lib 2.0:half --carry-over");
  EXPECT_EQ(groups(), 1);
  EXPECT_EQ(group_of(77, "reduced"), "3");
}

TEST_F(Nightly, MergingAgainFollowsADuplicate) {
  emifuzz("merge out --out all");
  emifuzz("mark --out out " + thirteen + " duplicate --of " + seventy_seven);
  emifuzz("merge out --out all");
  EXPECT_EQ(group_of(13, "id", "all"), seventy_seven);
  EXPECT_EQ(emifuzz("show --json --out all " + thirteen).json(".finding.blame"), "number 13");
}

TEST_F(Nightly, MergeReopensWhatALaterBuildFails) {
  emifuzz("mark --out out " + thirteen + " fixed");
  home.write("seeds/a.toy", "6 13");
  run("--lib 2.0:wrong", "later");
  emifuzz("merge out later --across-builds --out all");
  EXPECT_EQ(group_of(13, "state", "all"), "new");
}

TEST_F(Nightly, RunFailsOnlyOnWhatItsBaselineLacks) {
  EXPECT_EQ(run("--lib 2.0:wrong --baseline 1.0:wrong", "same").status, 0);
  const Result result = run("--lib 2.0:wrong --baseline 1.0:half --json", "worse");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.json("[.found[] | select(.standing == \"new\").blame] | join(\",\")"), "number 13");
  EXPECT_THAT(result.err, HasSubstr("in-baseline group " + seventy_seven));
}

TEST_F(Nightly, TheSummaryListsTheKnownGroupsThatWereHit) {
  const Result result = run("--lib 2.0:half --known out", "next");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out,
              AllOf(HasSubstr(seventy_seven), HasSubstr("trouble with 77"), Not(HasSubstr(thirteen))));
  EXPECT_EQ(emifuzz("status next --json").json(".known_group_list[].id"), seventy_seven);
}

TEST_F(Nightly, MergeJoinsBuildsAndRegroupMarksWhatTheLastHasFixed) {
  run("--lib 2.0:half", "later");
  ASSERT_EQ(emifuzz("merge out later --across-builds --out all").status, 0);
  EXPECT_EQ(emifuzz("status all --json").json("[.builds[].version] | sort | join(\" \")"), "1.0 2.0");
  EXPECT_EQ(emifuzz("regroup all").status, 0);
  EXPECT_EQ(group_of(13, "state", "all"), "fixed");
  EXPECT_EQ(group_of(77, "state", "all"), "new");
  EXPECT_EQ(group_of(77, "last_seen.version", "all"), "2.0");
}

TEST_F(Nightly, BisectAndRegroupRecordOtherReleasesAndKeepTheSeal) {
  emifuzz("bisect --out out " + thirteen + " --lib 0.5 0.9:wrong");
  emifuzz("regroup out --lib 2.0:half");
  const Result shown = emifuzz("show --out out " + thirteen);
  EXPECT_THAT(shown.out, HasSubstr("fails on 0.9, 1.0; passes on 0.5, 2.0"));
  EXPECT_EQ(emifuzz("show --json --out out " + thirteen).json(".untrusted | length"), "0");
  EXPECT_EQ(group_of(13, "state"), "new");
}

}  // namespace
}  // namespace emifuzz::tests
