// The scripts that drive other programs, with stand-ins for those.

#include <filesystem>

#include <gmock/gmock.h>

#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

class Scripts : public Session {
 protected:
  Scripts() : Session("emifuzz") {}

  static std::string script(const std::string& name) { return std::filesystem::absolute("scripts/" + name); }
};

TEST_F(Scripts, SlurmGetsNoDsnThatMayHoldASecret) {
  home.write("bin/sbatch", "#!/bin/sh\ncat >>jobs; echo 7");
  const auto submit = [&](const std::string& words) {
    return shell("chmod +x bin/sbatch; EMIFUZZ=emifuzz PATH=$PWD/bin:$PATH " + script("slurm") +
                 " out 2 -- postgres " + words);
  };
  for (const char* words :
       {"--dsn 'host=h password = hunter2'", "--dsn=$'password\\n=hunter2'",
        "--dsn host=h password = hunter2", "--dsn 'postgresql://h/db?pass%77ord=hunter2'",
        "--dsn 'postgresql://me:hunter2 x@h/db'", "--dsn \"host='h'oauth_client_secret=hunter2\"",
        "--dsn='scram_client_key=hunter2'"}) {
    const Result result = submit(words);
    EXPECT_EQ(result.status, 2) << words;
    EXPECT_THAT(result.err,
                testing::AllOf(testing::HasSubstr("~/.pgpass"), testing::Not(testing::HasSubstr("hunter2"))));
  }
  EXPECT_FALSE(std::filesystem::exists(home / "jobs"));
  for (const char* words : {"--dsn 'host = h port=5 user=me'", "--dsn=postgresql://me@h:5/db?sslmode=require",
                            "--dsn service=fuzz --corpus seeds/password"})
    EXPECT_EQ(submit(words).status, 0) << words;
}

TEST_F(Scripts, TheFuzzTargetExportsSqliteWithAnOptionThatOldLinkersHave) {
  home.write("sqlite/sqlite3.c", "");
  // It makes sure that each source exists, and refuses what GNU ld 2.34 does.
  home.write("cc", R"(#!/bin/bash
    for word; do [[ $word != *.cpp || -f $word ]] && [[ $word != *--export-dynamic-symbol* ]] || exit 1; done
    [[ $* == *' -c '* ]] || echo "$*")");
  const Result result =
      shell("chmod +x cc; CC=$PWD/cc CXX=$PWD/cc " + script("build-fuzz-target") + " sqlite");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, testing::HasSubstr(" -rdynamic "));
}

}  // namespace
}  // namespace emifuzz::tests
