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
  EXPECT_EQ(emifuzz("replay --git-bisect --no-such-option found").status, 128);
}

}  // namespace
}  // namespace emifuzz::tests
