// No command passes without evidence, and each blames the right party.

#include <gmock/gmock.h>

#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Evidence : public Session {
 protected:
  Evidence() : Session("tests/emifuzz_toy") { home.write("bad.toy", "1 13"); }
};

TEST_F(Evidence, MinCheckedRefusesAPassOnTooLittleAndAFailureOutweighsIt) {
  home.write("some.toy", "1 -2 3 13");
  EXPECT_EQ(emifuzz("check toy some.toy --min-checked 75").status, 0);
  const Result result = emifuzz("check toy some.toy --min-checked 75.1%");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("some.toy: only 3 of 4 went through a relation"));
  EXPECT_THAT(result.out, HasSubstr("line 2: -2: it is negative"));
  EXPECT_EQ(emifuzz("check toy some.toy --min-checked 100 --lib 1.0:wrong").status, 1);
  for (const std::string percent : {"101", "-1", "nan", "most", "''"})
    EXPECT_THAT(emifuzz("check toy some.toy --min-checked " + percent).err, HasSubstr("from 0 to 100"));
}

TEST_F(Evidence, CheckListsWhatWentThroughNoRelation) {
  shell("seq -12 0 >many.toy");
  EXPECT_THAT(emifuzz("check toy many.toy").out,
              AllOf(HasSubstr("12 of 13 went through no relation"), HasSubstr("line 10: -3:"),
                    Not(HasSubstr("line 11")), HasSubstr("and 2 more; --all")));
  EXPECT_THAT(emifuzz("check toy many.toy --all").out, HasSubstr("line 12: -1:"));
  EXPECT_EQ(emifuzz("check toy many.toy --json").json(".results[0] | [.checked, .unchecked[11]]"),
            R"([1,{"cause":"it is negative","line":12,"name":"-1"}])");
}

TEST_F(Evidence, AFaultOfTheEnvironmentIsExitThreeWithItsCause) {
  emifuzz("reduce bad.toy --lib 1.0:wrong --to found");
  for (const std::string command :
       {"check toy bad.toy --lib ", "replay found --lib ", "reduce bad.toy --lib ",
        "reduce found/findings/* --lib ", "bisect found/findings/* --lib 1.0:wrong "}) {
    for (const auto& [release, cause] : {std::pair{"2.0:broken", "on fire"}, {"2.0:diskless", "No space"}}) {
      const Result result = emifuzz(command + release);
      EXPECT_EQ(result.status, 3) << command << release;
      EXPECT_THAT(result.err, HasSubstr(cause)) << command << release;
    }
  }
  home.write("patchy.toy", "1 21 3");
  EXPECT_EQ(emifuzz("check toy patchy.toy --lib 1.0:patchy").status, 3);
  EXPECT_EQ(emifuzz("replay --git-bisect --no-such-option found").status, 125);
}

TEST_F(Evidence, ACampaignThatRefusesMostCasesOrMeetsAToolErrorDoesNotPass) {
  for (const char* name : {"a", "b", "c"}) home.write(std::string("junk/") + name + ".toy", name);
  home.write("patchy.toy", "1 21");
  for (const std::string command : {"run", "smoke"}) {
    const std::string campaign = command + " toy --jobs 1 --seed 1 --out " + command;
    const Result refused = emifuzz(campaign + "1 --corpus junk --runs 5");
    EXPECT_EQ(refused.status, 2) << refused;
    EXPECT_THAT(refused.out + refused.err, HasSubstr("refused 3 of 5 cases: not a list of numbers (3)"));
    EXPECT_EQ(emifuzz(campaign + "2 --corpus junk --runs 6").status, 0);
    const Result broken = emifuzz(campaign + "3 --corpus patchy.toy --runs 5 --lib 1.0:patchy");
    EXPECT_EQ(broken.status, 3) << broken;
    EXPECT_THAT(broken.out + broken.err, HasSubstr("no memory"));
  }
  EXPECT_EQ(emifuzz("status run1 --json").json(".refusal_reasons"), R"({"not a list of numbers":3})");
}

TEST_F(Evidence, SmokeReplaysAFindingWithTheFlagThatItNeeds) {
  const Result result =
      emifuzz("smoke toy --jobs 1 --runs 1 --corpus bad.toy --flags -O2 --lib 1.0:wrong,lto --json");
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_EQ(result.json(".found[0] | [.standing, .flags]"), R"(["new",["-O2","-flto"]])");
}

TEST_F(Evidence, SmokeDoesNotPassAFindingThatItCannotTryUnderItsOwnFlags) {
  ASSERT_EQ(emifuzz("reduce bad.toy --flags -O2 --lib 1.0:wrong,lto --to old").status, 1);
  const Result result =
      emifuzz("smoke toy --jobs 1 --runs 1 --flags -O2 --regressions old --lib 2.0:picky --json");
  EXPECT_THAT(result.json(".regressions[0].reason"), HasSubstr("it lacks -flto")) << result;
}

TEST_F(Evidence, AReductionThatDropsAFlagIsConfirmedWithoutIt) {
  home.write("long.toy", "1 2 13");
  const std::string options = " --flags '-O2 -g' --lib 1.0:wrong,masked --json";
  EXPECT_EQ(emifuzz("reduce long.toy" + options).json(".findings[0] | [.stage, .flags]"),
            R"(["reduced",["-O2"]])");
  EXPECT_EQ(emifuzz("run toy --jobs 1 --runs 1 --corpus long.toy" + options).json("[.groups, .flaky]"),
            "[1,0]");
}

TEST_F(Evidence, ReduceDoesNotPassAFindingThatTheTargetCannotCheck) {
  emifuzz("reduce bad.toy --lib 1.0:wrong --to found");
  EXPECT_EQ(emifuzz("reduce found/findings/* --lib 2.0:undecided").status, 2);
}

TEST_F(Evidence, AKnownBugThatIsFixedHidesNoNewOneOfItsShape) {
  emifuzz("reduce bad.toy --lib 1.0:wrong --to old");
  const std::string campaign =
      "run toy --jobs 1 --runs 1 --corpus bad.toy --lib 2.0:wrong --known old --out ";
  EXPECT_EQ(emifuzz(campaign + "a").status, 0);
  // The group stays, and its reproducer becomes one that this release passes.
  shell("sed -i s/13/14/ old/findings/*/repro.toy");
  const Result result = emifuzz(campaign + "b");
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, HasSubstr("this release passes 1 known group"));
}

TEST_F(Evidence, ADamagedLedgerNamesARemedyThatWorks) {
  const std::string campaign = "run toy --jobs 1 --runs 1 --corpus bad.toy --lib 1.0:wrong --json";
  emifuzz(campaign);
  home.write("emifuzz-out/ledger.json", "{");
  EXPECT_THAT(emifuzz(campaign).err, AllOf(HasSubstr("ledger.json: damaged"), HasSubstr("delete it")));
  shell("rm emifuzz-out/ledger.json");
  EXPECT_EQ(emifuzz(campaign).json(".groups"), "1");
}

TEST_F(Evidence, EveryKindOfMistypedNameGetsASuggestion) {
  emifuzz("reduce bad.toy --lib 1.0:wrong --to found");
  home.write("typo.toml", "cputime = '1s'");
  for (const auto& [arguments, name] : {std::pair{"rnu toy", "run"},
                                        {"help chek", "check"},
                                        {"run toy --cputime 5s", "--cpu-time"},
                                        {"check --min-check=5", "--min-checked"},
                                        {"run toy --config typo.toml", "cpu-time"},
                                        {"run tyo", "toy"},
                                        {"run toy --relations reordr", "reorder"},
                                        {"run toy --search feedbak", "feedback"},
                                        {"export found/findings/* --format markdwn", "markdown"},
                                        {"mark found/findings/* fixd", "fixed"}}) {
    const Result result = emifuzz(arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(std::string("did you mean '") + name + "'?"));
  }
  EXPECT_THAT(emifuzz("run oracle").err, Not(HasSubstr("did you mean")));
}

TEST_F(Evidence, HelpTakesACommandAndCheckTakesAFileAlone) {
  EXPECT_EQ(emifuzz("help run").out, emifuzz("run --help").out);
  EXPECT_THAT(emifuzz("help").out, HasSubstr("Exit status"));
  EXPECT_EQ(emifuzz("check bad.toy --lib 1.0:wrong").status, 1);
  EXPECT_THAT(emifuzz("check notes.txt").err, HasSubstr("emifuzz check TARGET notes.txt"));
  EXPECT_THAT(emifuzz("check toy").err, HasSubstr("FILE is required"));
}

}  // namespace
}  // namespace emifuzz::tests
