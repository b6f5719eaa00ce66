// Old C and GNU C are accepted, and their variants still compile.

#include "tests/oracles/c/support.h"

namespace emifuzz::oracles::c {
namespace {

using testing::IsEmpty;

TEST(COldProgram, MayReturnNoValueWhereNoneIsTaken) {
  const Report report = open("gcc -std=gnu89")
                            .checker->check({"a.c",
                                             "int total;\nadd(n) { if (n < 0) return; total += n; }\n"
                                             "main() { add(-1); add(2); return total - 2; }\n"},
                                            {.effort = Effort::exhaustive, .variants = 4});
  EXPECT_EQ(report.refusal, std::nullopt);
  EXPECT_THAT(report.failures, IsEmpty());
  EXPECT_GE(count(report, Outcome::holds), 3);
}

TEST(CGnuProgram, KeepsWhatMustComeFirstInABlockOrADeclaration) {
  const Report report = open("gcc").checker->check({"a.c", R"(int main(int count, char **words) {
  __label__ done;
  __extension__ long long total = count;
  if (total > 9) goto done;
  total = 0;
done:
  return total;
}
)"},
                                                   {Effort::exhaustive});
  EXPECT_GT(report.counters.at("statements.ran"), 0U);
  EXPECT_GT(report.counters.at("variants"), 40U);
  EXPECT_EQ(report.counters.at("variants.failed"), 0U);
}

TEST(CVariadicFunction, IsNotInlined) {
  const Variants result = open("gcc", {"inline"})
                              .checker->variants({"a.c", R"(#include <stdarg.h>
int first(int n, ...) { va_list list; va_start(list, n); va_end(list); return n; }
int main(void) { int zero = first(0); return zero; }
)"},
                                                 5, 1);
  EXPECT_EQ(result.refusal, std::nullopt);
  EXPECT_THAT(result.variants, IsEmpty());
}

}  // namespace
}  // namespace emifuzz::oracles::c
