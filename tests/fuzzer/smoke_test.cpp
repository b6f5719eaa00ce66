#include <gmock/gmock.h>

#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Smoke : public Session {
 protected:
  Smoke() : Session("tests/emifuzz_toy") {}

  Result smoke(const std::string& options) {
    return emifuzz("smoke toy --jobs 1 --seed 1 --json " + options);
  }
  std::string junit(const std::string& xpath) {
    return shell("xmllint --xpath '" + xpath + "' emifuzz-smoke/junit.xml").out;
  }
  /// Leaves a folder of findings with the bug of number 13.
  void keep_regression() {
    home.write("bad.toy", "1 13");
    emifuzz("reduce bad.toy --lib 1.0:wrong --to old");
  }
};

TEST_F(Smoke, PassesAFixedReleaseAgainstABuggyOneAndFailsTheOtherWayRound) {
  const Result fixed = smoke("--runs 500 --lib 2.0 --baseline 1.0:wrong");
  EXPECT_EQ(fixed.status, 0) << fixed;
  EXPECT_THAT(fixed.err, HasSubstr("seed 1"));
  EXPECT_EQ(junit("count(//failure | //error)"), "0\n");
  const Result broken = smoke("--runs 500 --lib 1.0:wrong --baseline 2.0");
  EXPECT_EQ(broken.status, 1) << broken;
  EXPECT_EQ(junit("count(//failure) = 2 and sum(//@failures) = 2"), "true\n");
  EXPECT_THAT(corpus::read_file(home / "emifuzz-smoke.1/summary.md"), HasSubstr("toy 2.0 passed"));
}

TEST_F(Smoke, FailsOnlyOnWhatTheBaselineDoesNotHave) {
  EXPECT_EQ(smoke("--runs 500 --lib 2.0:wrong --baseline 1.0:wrong").status, 0);
  const Result result = smoke("--runs 500 --lib 2.0:wrong,crash --baseline 1.0:wrong");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.json("[.found[] | [.kind, .standing]] | unique"),
            R"([["crash","new"],["wrong-result","in-baseline"]])");
  EXPECT_EQ(shell("cat emifuzz-smoke/results.sarif").json("[.runs[0].results[].level] | sort"),
            R"(["error","note","note"])");
}

TEST_F(Smoke, AGroupHasTheSamePlaceAndFingerprintInEveryRun) {
  const auto alert_from = [&](const std::string& numbers) {
    home.write("seed.toy", numbers);
    smoke("--runs 1 --corpus seed.toy --lib 1.0:wrong");
    return shell("cat emifuzz-smoke/results.sarif")
        .json(
            R"jq(.runs[0].results[0] | "\(.locations[0].physicalLocation.artifactLocation.uri) \(.partialFingerprints.primaryLocationLineHash)")jq");
  };
  const std::string alert = alert_from("1 13");
  EXPECT_THAT(alert, testing::EndsWith(":1"));
  EXPECT_EQ(alert_from("2 13"), alert);
  EXPECT_EQ(corpus::read_file(home / alert.substr(0, alert.find(' '))), "2\n13\n");
}

TEST_F(Smoke, ReplaysRegressionsOnTheTargetUnderTest) {
  keep_regression();
  const std::string options = "--runs 1 --regressions old ";
  EXPECT_EQ(smoke(options).json("[.new, .regressions[].standing]"), R"([0,"passes"])");
  EXPECT_EQ(smoke(options + "--lib 2.0:wrong --known old").json("[.new, .regressions[].standing]"),
            R"([0,"known"])");
  const Result result = smoke(options + "--lib 2.0:wrong");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(emifuzz("replay " + result.json(".regressions[0].path")).out,
              AllOf(HasSubstr("toy 2.0"), HasSubstr("fails")));
}

TEST_F(Smoke, ABugThatShowsOnlyNowAndThenIsNotNew) {
  keep_regression();
  const Result result = smoke("--runs 1 --regressions old --lib 2.0:wrong,fitful");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.json(".regressions[0].reason"), "it is flaky");
}

TEST_F(Smoke, ReportsStayWellFormedWhateverAFindingHolds) {
  keep_regression();
  shell(
      R"(f=$(echo old/findings/*/finding.json); jq '.title = "<b>\"&|```\u0001\uffff"' $f >edited; mv edited $f)");
  EXPECT_EQ(smoke("--runs 1 --regressions old --lib 2.0:wrong,raw").status, 1);
  EXPECT_THAT(junit("string(//testcase/@name)"), HasSubstr("<b>\"&|"));
  EXPECT_THAT(junit("string(//failure)"), HasSubstr(R"(actual: \xff\xfe\x1b)"));
  EXPECT_THAT(shell("cat emifuzz-smoke/results.sarif").json(".runs[0].results[0].message.text"),
              HasSubstr("<b>"));
  EXPECT_THAT(corpus::read_file(home / "emifuzz-smoke/summary.md"), HasSubstr(R"(\<b\>"\&\|\`\`\`)"));
}

TEST_F(Smoke, NeverPassesWithoutProvingAnything) {
  EXPECT_EQ(smoke("--runs 3 --lib 1.0:undecided").status, 2);
  EXPECT_EQ(junit("count(//error)"), "1\n");
  EXPECT_EQ(smoke("--baseline missing").status, 2);
  EXPECT_EQ(smoke("--baseline ''").status, 2);
  EXPECT_EQ(smoke("--runs 500 --lib 2.0:wrong --baseline 1.0:broken").status, 3);
}

TEST_F(Smoke, LeavesACampaignAlone) {
  emifuzz("run toy --runs 1");
  const Result result = smoke("--out emifuzz-out");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("holds no smoke test"));
}

}  // namespace
}  // namespace emifuzz::tests
