// Programs whose result C leaves open. A correct compiler is not blamed for them, and a wrong one still is.

#include "tests/oracles/c/support.h"

namespace emifuzz::oracles::c {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct OpenResult {
  std::string name;
  /// Defines `int result(void)`.
  std::string text;
  /// Part of the note that says why gcc and the reference differ.
  std::string note;

  friend std::ostream& operator<<(std::ostream& out, const OpenResult& open) { return out << open.name; }
};

std::string program_of(const OpenResult& open) {
  return "#include <stdio.h>\n" + open.text +
         "\nint main(void) {\n  printf(\"%d\\n\", result());\n  printf(\"%d\\n\", 1000);\n}\n";
}

class COpenResult : public testing::TestWithParam<OpenResult> {};
INSTANTIATE_TEST_SUITE_P(
    Each, COpenResult,
    testing::Values(
        OpenResult{"Conditional",
                   "#ifdef __clang__\n#define N 1\n#else\n#define N 2\n#endif\n"
                   "int result(void) { return N; }",
                   "the compiler's macros"},
        OpenResult{"Version", "int result(void) { return __GNUC__; }", "the compiler's macros"},
        OpenResult{"WideBitField",
                   "struct { unsigned long long wide : 40; } s = {1};\n"
                   "int result(void) { return (s.wide - 2) >> 40 != 0; }",
                   "bit-field"},
        OpenResult{"Aliasing",
                   "__attribute__((noipa)) int f(int *a, float *b) { *a = 1; *b = 0; return *a; }\n"
                   "int result(void) { static int x; return f(&x, (float *)&x); }",
                   "-fno-strict-aliasing"},
        OpenResult{"SharedStrings",
                   "const char *volatile whole = \"a long tail\", *volatile end = \"tail\";\n"
                   "int result(void) { return whole + 7 == end; }",
                   "string literals share storage"},
        OpenResult{"Sanitizer",
                   "#include <malloc.h>\nint result(void) { return malloc_usable_size(malloc(1)); }",
                   "the sanitizers change"}),
    [](const auto& info) { return info.param.name; });

TEST_P(COpenResult, IsNoFailureAndItsVariantsAreStillCompared) {
  const Report report = open("gcc").checker->check({"a.c", program_of(GetParam())},
                                                   {.effort = Effort::exhaustive, .variants = 4});
  EXPECT_EQ(report.refusal, std::nullopt);
  EXPECT_THAT(report.failures, IsEmpty());
  EXPECT_THAT(report.notes, Contains(HasSubstr(GetParam().note)));
  EXPECT_GE(count(report, Outcome::holds), 3);
}

TEST_P(COpenResult, DoesNotHideAFaultThatAVariantTriggers) {
  const Report report =
      open(faulty("wrong", "/emi_(zero|volatile)/,$ s/1000/1001/"), {"reference", "dead-code"})
          .checker->check({"a.c", program_of(GetParam())}, {.effort = Effort::exhaustive, .variants = 4});
  ASSERT_THAT(report.failures, Not(IsEmpty()));
  EXPECT_EQ(report.failures.front().relation, "dead-code");
  EXPECT_THAT(report.failures.front().actual, HasSubstr("1001"));
}

TEST(COpenResults, DoNotExcuseAFaultInCodeThatOnlyLooksOpen) {
  // Either operand could write what the other reads, but neither does.
  const std::string text = R"c(#include <stdio.h>
#if defined __GNUC__ && __GNUC__ >= 3
#define LIKELY(x) __builtin_expect(x, 1)
#endif
int left, right;
int bump(int *p) { return ++*p; }
int main(void) { if (LIKELY(!left)) printf("%d\n", bump(&left) - bump(&right) + *(char *)&left + 1000); }
)c";
  EXPECT_EQ(count(open(faulty("wrong", "s/1000/1001/")).checker->check({"a.c", text}, {Effort::as_written}),
                  Outcome::violated),
            1);
}

TEST(COpenResults, DoNotExcuseAFaultBesidePointersThatOnlyLookDangling) {
  const std::string text = R"c(#include <stdio.h>
#include <stdlib.h>
int *end_of(int *p) { return p + 4; }
int main(void) {
  int a[4], *freed = malloc(4), *none = (int *)-1;
  free(freed);
  printf("%d\n", (end_of(a) == a + 4) + (freed != NULL) + (none == a) + (int)(end_of(a) - a) + 1000);
}
)c";
  EXPECT_EQ(count(open(faulty("wrong", "s/1000/1001/")).checker->check({"a.c", text}, {Effort::as_written}),
                  Outcome::violated),
            1);
}

TEST(COpenResults, DoNotExcuseABugOfAliasAnalysisInAGeneratedFunction) {
  // -fno-strict-aliasing cures the fault, as it would a real one.
  const targets::process::Sandbox folder;
  const std::string compiler =
      write_script(folder, "case \"$*\" in *-fno-strict-aliasing*) exec gcc \"$@\" ;; esac\nexec " +
                               faulty("wrong", "s/1000/1001/") + " \"$@\"");
  const auto violations_in = [&](const std::string& name) {
    const std::string text =
        "int " + name + "(int a) { union { int i; short s; } u; int *p = &u.i; *p = a; return *p ^ 1000; }\n";
    return count(open(compiler).checker->check({"a.c", text}, {Effort::as_written}), Outcome::violated);
  };
  EXPECT_EQ(violations_in("alias_0123abcd"), 1);
  EXPECT_EQ(violations_in("users_function"), 0);
}

TEST(COpenResults, IncludePointersIntoDifferentObjectsEvenInAGeneratedFunction) {
  for (const std::string use : {"p - b", "p < b"}) {
    const Case suite{"a.c", "char a[9], b[9];\nint walk_0123abcd(void) { char *p = a; return (" + use +
                                ") & 0 | 1000; }\n"};
    const Report report = open(faulty("wrong", "s/1000/1001/")).checker->check(suite, {Effort::as_written});
    EXPECT_THAT(report.verdicts,
                testing::ElementsAre(testing::Field(&Verdict::reason, HasSubstr("different objects"))));
  }
}

TEST(COpenResults, ThatNoExperimentCanFixAreNamed) {
  const std::vector<std::pair<std::string, std::string>> causes = {
      {"#include <fenv.h>\nint main(void) { fesetround(FE_UPWARD); double x = 1; return x / 3 > "
       "0.3333333333333333; }",
       "fesetround"},
      {"static const int big[] = {2147483647};\nint main(int n, char **v) {\n"
       "return n > 0 ? __builtin_popcount(big[0] * 3 / 3) : 2; }",
       "argument of a built-in overflows"},
      {"__attribute__((noipa)) void *f(int i) { int a[1], b[2]; void *p = i ? a : b; return p; }\n"
       "int main(void) { return f(0) != 0; }",
       "no longer exists"},
      {"int *volatile kept;\n__attribute__((noipa)) void keep(int *p) { kept = p; }\n"
       "int main(void) { int *old; { int a[40]; keep(a); old = kept; }\n"
       "{ int b[40]; keep(b); return old == kept; } }",
       "no longer exists"},
      {"inline int atoi(const char *text) { return 7; }\nint main(void) { return atoi(\"12\"); }",
       "inline definition"}};
  for (const auto& [text, cause] : causes) {
    const Report report = open("gcc").checker->check({"a.c", text}, {Effort::as_written});
    EXPECT_THAT(report.failures, IsEmpty());
    EXPECT_THAT(report.notes, Contains(HasSubstr(cause)));
  }
}

TEST(COpenResults, AreThoseOfTheLibraryWithoutTheSanitizers) {
  // ASan's own strcmp gives -1, and the library's gives the distance.
  const Case source{
      "a.c", "#include <string.h>\nchar a[] = \"a\", z[] = \"z\"; int main(void) { return strcmp(a, z); }"};
  EXPECT_EQ(count(open("gcc").checker->check(source, {Effort::as_written}), Outcome::holds), 1);
}

TEST(COpenResults, AreReadUnderTheStandardOfTheCompilerUnderTest) {
  const Case source{"a.c",
                    "int main(void) { int restrict = 3, inline_too = 0; return restrict - 3 + inline_too; }"};
  expect_all_hold(
      open("gcc -std=gnu89").checker->check(source, {.effort = Effort::exhaustive, .variants = 4}));
}

}  // namespace
}  // namespace emifuzz::oracles::c
