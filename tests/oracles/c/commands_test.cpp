#include <gmock/gmock.h>

#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kCross =
    " --cc aarch64-linux-gnu-gcc --runner 'qemu-aarch64 -L /usr/aarch64-linux-gnu' ";

class CCommands : public Session {
 protected:
  CCommands() : Session("emifuzz") {}

  static std::string faulty(const std::string& compiler, const std::string& script) {
    return " --cc '" + std::filesystem::absolute("tests/planted/cc/faulty-cc").string() + " " + compiler +
           " wrong " + script + "' ";
  }
};

TEST_F(CCommands, TakeAProjectsFilesAndReduceThemToOneThatStandsAlone) {
  home.write("my project/inc/limit.h", "#pragma once\nstatic const int limit = BASE + 77;\n");
  home.write("my project/src/local.h", "\xEF\xBB\xBF#include <limit.h>\r\n#include \"../inc/limit.h\"\r\n");
  home.write("my project/src/a b.c",
             "\xEF\xBB\xBF/* caf\xE9 */\r\n#include <stdio.h>\r\n#include \"local.h\"\r\n"
             "int main(int count, char **words) {\r\n  if (getchar() != 'x') return 0;\r\n"
             "  printf(\"%d\\n\", limit / (count - 1));\r\n}\r\n");
  home.write("in", "x");
  const std::string options =
      " 'my project/src/a b.c' -I 'my project/inc' -D BASE=1 --std c11 --flags=-O1 --stdin in ";
  EXPECT_THAT(emifuzz("check cc" + options).err, HasSubstr("a b.c:6: undefined behaviour: division by zero"));
  EXPECT_THAT(emifuzz("check cc" + options + "--args a --args b --args c --stdin in").err,
              HasSubstr("cannot be paired"));
  const Result reduced =
      emifuzz("reduce" + options + "--args one --jobs 1 --relations reference" + faulty("gcc", "s/77/78/"));
  ASSERT_EQ(reduced.status, 1) << reduced;
  EXPECT_EQ(shell("rm -r 'my project' in && emifuzz replay emifuzz-reduced").status, 1);
}

TEST_F(CCommands, ShowWhereALongOutputGoesWrong) {
  home.write("a.c",
             "int printf(const char *, ...);\nint main(void) {\n"
             "  for (int i = 0; i < 200; i++) printf(\"%d\\n\", i);\n  printf(\"end %d\\n\", 7000);\n}\n");
  const Result check =
      emifuzz("check cc a.c --flags=-O1 --relations reference" + faulty("gcc", "s/7000/7001/"));
  EXPECT_THAT(check.out, testing::AllOf(HasSubstr("199 end 7000"), HasSubstr("199 end 7001"))) << check;
}

TEST_F(CCommands, TakeCodeForDeadOnlyIfItIsOnEveryInput) {
  home.write("a.c",
             "int main(int count, char **words) {\n  if (count == 2) return 22;\n  if (count == 3) return "
             "33;\n  return 0;\n}\n");
  const Result both = emifuzz("mutate a.c --relations prune --args x --args 'x y' --args ''");
  EXPECT_THAT(both.err, HasSubstr("no transformation applies")) << both;
  const Result one = emifuzz("mutate a.c --relations prune --args x --args ''");
  EXPECT_THAT(one.out, testing::AllOf(HasSubstr("return 22"), Not(HasSubstr("return 33"))));
}

TEST_F(CCommands, RespectTheMachineOfACrossCompiler) {
  home.write("char.c", "int main(void) { char c = -1; return c < 77; }\n");
  home.write("wide.c",
             "int main(void) {\n  volatile long double tiny = 0x1p-100L;\n  return 1 + tiny > 1;\n}\n");
  EXPECT_EQ(
      emifuzz(std::string("check cc char.c --flags=-O2 --relations reference,identity") + kCross).status, 0);
  const Result wide = emifuzz(std::string("check cc wide.c --flags=-O2 --variants 3") + kCross);
  EXPECT_EQ(wide.status, 0) << wide;
  EXPECT_THAT(wide.out, HasSubstr("wide.c:2: the result depends on the machine"));
  EXPECT_THAT(emifuzz("check cc char.c --cc aarch64-linux-gnu-gcc").err, HasSubstr("--runner"));
  EXPECT_THAT(emifuzz("check cc char.c --runner false").err, HasSubstr("the runner cannot run"));

  const Result reduced = emifuzz(
      "reduce char.c --flags=-O2 --jobs 1 --relations reference --runner 'qemu-aarch64 -L "
      "/usr/aarch64-linux-gnu'" +
      faulty("aarch64-linux-gnu-gcc", "s/77/777/"));
  ASSERT_EQ(reduced.status, 1) << reduced;
  EXPECT_EQ(emifuzz("replay emifuzz-reduced").status, 1);
  EXPECT_THAT(shell("emifuzz export emifuzz-reduced/findings/*").out, HasSubstr("aarch64-linux-gnu ./a.out"));
}

TEST_F(CCommands, RunACampaignOnACompilerWithoutBuiltins) {
  const Result run = emifuzz("run cc --cc tcc --jobs 1 --runs 7 --seed 1");
  ASSERT_EQ(run.status, 0) << run;
  const Result status = emifuzz("status --json");
  EXPECT_GT(status.number(".counters[\"functions-compared\"]"), 200);
  EXPECT_LT(status.number(".inconclusive"), status.number(".checks") / 10);
}

}  // namespace
}  // namespace emifuzz::tests
