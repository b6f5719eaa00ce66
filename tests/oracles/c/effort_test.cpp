// How much a check of C does, and what it says that it did.

#include "targets/process/sandbox.h"
#include "tests/oracles/c/support.h"

namespace emifuzz::oracles::c {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::vector<std::string> relations_of(const Report& report) {
  std::vector<std::string> names;
  for (const Verdict& verdict : report.verdicts) names.emplace_back(verdict.relation);
  return names;
}

TEST(CEffort, IsAsManyVariantsAsWereAskedForWithAnyNumberOfJobs) {
  const auto domain = system().open({.release = "gcc", .flag_sets = {{"-O0"}, {"-O1"}}});
  const Report alone = domain.checker->check(roomy_program(), {.effort = Effort::exhaustive, .variants = 7});
  const Report shared =
      domain.checker->check(roomy_program(), {.effort = Effort::exhaustive, .variants = 7, .jobs = 2});
  expect_all_hold(shared);
  EXPECT_EQ(alone.counters.at("variants"), 7U);
  EXPECT_EQ(relations_of(alone), relations_of(shared));
}

TEST(CEffort, GoesOnUntilItIsToldToStop) {
  int questions = 0;
  const Report report =
      open("gcc", {"identity", "dead-code"}, "-O0")
          .checker->check(roomy_program(),
                          {.effort = Effort::exhaustive, .should_stop = [&] { return ++questions > 2; }});
  EXPECT_GT(report.counters.at("variants"), 100U);
}

TEST(CEffort, SkipsAndCountsObjectCodeThatIsNotNew) {
  // The comment makes it too long to share a file with its variants.
  const std::string text = "int main(void) { int a = 1, b = 2; return a < b ? a - 1 : b > a; }\n/*" +
                           std::string(9000, ' ') + "*/\n";
  const Report report =
      open("gcc", {"reference", "mirror"}).checker->check({"a.c", text}, {Effort::exhaustive});
  EXPECT_GT(report.counters.at("variants"), 0U);
  EXPECT_EQ(report.counters.at("builds.duplicate"), report.counters.at("variants"));
  EXPECT_EQ(report.verdicts.size(), 1U);
}

TEST(CEffort, KnowsWhatRanBehindAMacroThatEndsInASemicolon) {
  const Report report = open("gcc").checker->check(
      {"a.c", "#define NEXT n++; n++;\nint n;\nint main(void) { NEXT; if (n > 2) n = 5; return n - 2; }\n"},
      {.effort = Effort::exhaustive, .variants = 1});
  EXPECT_EQ(report.counters.at("statements") - report.counters.at("statements.ran"), 1U);
}

TEST(CLibrary, NamesTheFunctionsThatCouldNotBeCalled) {
  const Report report = open("gcc").checker->check(
      {"lib.c", "int twice(int a) { return a + a; }\nint first(int *row) { return *row; }\n"},
      {.effort = Effort::exhaustive, .variants = 2});
  EXPECT_THAT(report.notes, Contains(HasSubstr("1 of 2")));
  EXPECT_EQ(report.checked, 1U);
  EXPECT_THAT(report.unchecked,
              testing::ElementsAre(testing::FieldsAre(2, "first", "a parameter is no integer")));
}

TEST(CLibrary, StartsEachCallWithFreshStaticVariables) {
  // The reference's calls that overflow are dropped, after they have changed the counter.
  const Case source{"lib.c",
                    "int next(int a) { static unsigned calls; calls++; return (a + a) ^ calls ^ 1000; }\n"};
  expect_all_hold(open("gcc").checker->check(source, {.effort = Effort::exhaustive, .variants = 4}));
  EXPECT_EQ(count(open(faulty("wrong", "s/1000/1001/")).checker->check(source, {Effort::as_written}),
                  Outcome::violated),
            1);
}

TEST(CProgram, NamesTheFunctionsThatNeverRan) {
  const Report report = open("gcc").checker->check(
      {"a.c",
       "int idle(void) { return 1; }\nint main(int count, char **words) { return count > 1 && idle(); }\n"},
      {.effort = Effort::exhaustive, .variants = 1});
  EXPECT_EQ(report.checked, 1U);
  EXPECT_THAT(report.unchecked, testing::ElementsAre(testing::FieldsAre(1, "idle", "it never ran")));
}

TEST(CProgram, IsComparedToTheEndOfALongOutput) {
  const Domain domain = open(faulty("wrong", "s/1000/1001/"));
  const Report report = domain.checker->check(
      {"a.c", "int printf(const char *, ...);\nint main(void) { printf(\"%9000d\", 1000); }\n"},
      {Effort::as_written});
  ASSERT_EQ(report.failures.size(), 1U);
  EXPECT_NE(report.failures.front().expected, report.failures.front().actual);
  EXPECT_EQ(domain.diagnoser->diagnose(report.failures.front()).blame, "-ftree-vrp");
}

TEST(CLibrary, IsNotSpoiledByOneFunctionThatTheCompilerRejects) {
  const Report report =
      open("tcc", {"reference"})
          .checker->check({"lib.c",
                           "int a(int x) { return x + 1; }\nint b(int x) { return (_BitInt(9))x; }\n"
                           "int c(int x) { return x ^ 2; }\n"},
                          {Effort::exhaustive});
  EXPECT_EQ(count(report, Outcome::holds), 2);
  EXPECT_EQ(count(report, Outcome::inconclusive), 1);
  EXPECT_THAT(report.unchecked, testing::ElementsAre(testing::Field(&Unchecked::name, "b")));
}

TEST(CSmallCompiler, NeedsNoSystemHeaders) {
  const Report report = open("tcc -nostdinc", {"reference"})
                            .checker->check({"lib.c", "int total;\nint add(int x) { return total ^= x; }\n"},
                                            {Effort::exhaustive});
  EXPECT_EQ(report.refusal, std::nullopt);
  EXPECT_EQ(count(report, Outcome::holds), 1);
}

TEST(CSmallCompiler, GetsOnlyC99) {
  // The wrapper hides who GCC is. The harness is spared, as the system's headers are not C99.
  targets::process::Sandbox folder;
  folder.write("c99", R"(#!/usr/bin/env bash
[[ $1 != --version ]] || exec echo c99 1.0
[[ " $* " != *" case.c "* || " $* " == *" -E "* ]] ||
  gcc -std=c99 -pedantic-errors -D__attribute__=@ -D__typeof__=@ -D__extension__=@ -fsyntax-only case.c || exit
exec gcc "$@"
)");
  std::filesystem::permissions(folder.folder() + "/c99", std::filesystem::perms::owner_all);
  const auto domain = open(folder.folder() + "/c99", {}, "-O0");
  mutators::Random random(1);
  const Report report = domain.checker->check({"suite.c", domain.generator->generate(random)}, {});
  EXPECT_GT(report.counters.at("variants"), 50U);
  for (const Verdict& verdict : report.verdicts)
    EXPECT_NE(verdict.reason, "the compiler rejects it") << verdict.relation;
}

}  // namespace
}  // namespace emifuzz::oracles::c
