// Which functions a campaign gives its variants to, and who gets the credit for a failure.

#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "oracles/c/check/suite/function_variants.h"
#include "tests/oracles/c/support.h"

namespace emifuzz::oracles::c {
namespace {

using testing::HasSubstr;
using testing::SizeIs;

constexpr const char* kComparison = "int below(int a) { return a < 77; }\n";
/// The planted bug needs the comparison with 77 to be mirrored.
constexpr const char* kMirroredFault = "s/77[)] >/0) >/;s/>= [(]77/>= (0/";
constexpr CaseKind kMutantVariant{CaseKind::Origin::mutant, /*is_variant=*/true};

/// Only the last of its hundred functions compares with 77.
std::string suite_with_one_rare_function() {
  std::string text;
  for (int index = 0; index < 99; ++index)
    text += fmt::format("int common{0}(int a, int b) {{ return (a ^ b) < {0}000; }}\n", index + 1);
  return text + "int rare(unsigned a, unsigned b) { return (int)(a / (b | 1) % 100) < 77; }\n";
}

TEST(CFoundBy, IsTheVariantOnlyIfTheSourceIsRight) {
  const Case program{"p.c", "int n = 5;\nint main(void) { return n < 77; }\n"};
  for (const auto& [fault, found_by, kind] :
       {std::tuple{kMirroredFault, "variant", "seed-variant"}, {"s/n < 77/n < 0/", "source", "seed"}}) {
    const Report report =
        open(faulty("wrong", fault), {"reference", "mirror"}).checker->check(program, {.is_seed = true});
    ASSERT_THAT(report.failures, SizeIs(1));
    EXPECT_EQ(report.failures[0].found_by, found_by);
    EXPECT_EQ(report.failures[0].case_kind, kind);
  }
}

TEST(CFoundBy, IsTheSourceIfThatGoesWrongOnceItStandsAlone) {
  // In a batch the function has another name, under which its source is compiled correctly.
  const std::string fault = std::string(kMirroredFault) + ";/below[(]/s/a < 77/a > 76/";
  const Report report =
      open(faulty("wrong", fault), {"reference", "mirror"}).checker->check({"s.c", kComparison}, {});
  ASSERT_THAT(report.failures, SizeIs(1));
  EXPECT_EQ(report.failures[0].relation, "mirror");
  EXPECT_EQ(report.failures[0].found_by, "source");
  EXPECT_EQ(report.failures[0].case_kind, "mutant");
}

TEST(CVariantShares, GoToTheRarestFunctionAndTheCreditToTheStepThatMatters) {
  const auto domain = open(faulty("wrong", kMirroredFault), {"reference", "mirror", "swap-operands"});
  int asked = 0;
  Steering steering{.rarity_of = [&](auto) { return ++asked == 100 ? 1.0 : 0.0; }};
  steering.emphasis.set("kind/mutant-variant", 40);
  domain.generator->steer(steering);
  const Report report = domain.checker->check({"s.c", suite_with_one_rare_function()}, {});
  ASSERT_THAT(report.failures, SizeIs(1));
  EXPECT_THAT(report.failures[0].repro, HasSubstr("rare"));
  EXPECT_EQ(report.failures[0].found_by, "variant");
  EXPECT_THAT(report.failures[0].steps, testing::ElementsAre(testing::StartsWith("mirror")));
  EXPECT_LT(report.kinds.at(kMutantVariant).compared, 20);
}

TEST(CStackedVariants, GetNoBarrierAfterTheFirstDraw) {
  OpenCompiler target({.release = "gcc", .relations = {"dead-code"}});
  const ParsedProject parsed = target.setup.parse_project(Project::from_text(
      "int f(int a, int b) { a ^= b; b ^= 7; a |= b; b &= a; a ^= 9; b ^= a; return a < b; }\n"));
  const FunctionMutator mutator(target.setup, parsed.first());
  const lang::Unit unit = lang::find_units(parsed.first(), mutator.analyses().effects).at(0);
  const Piece source{.unit = &unit, .inputs = {{1, 2}}, .expected = {{.returned = 1, .covered = ~0ULL}}};
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    mutators::Random one(seed);
    mutators::Random same(seed);
    EXPECT_EQ(lines_of(mutator.stack(source, one).value().steps),
              lines_of(mutator.mutate(source, same).value().steps));
  }
}

TEST(CSignatures, NameTheLowestPlainLevelThatFails) {
  for (const auto& [fault, flag, level] :
       {std::tuple{"wrong", "-O3", " -O1 "}, {"-O2", "-O2", " -O2 "}, {"-O3", "-O3", " other "}}) {
    const Report report =
        open(faulty(fault, "s/a < 77/a < 0/"), {"reference"}, flag).checker->check({"s.c", kComparison}, {});
    ASSERT_THAT(report.failures, SizeIs(1));
    EXPECT_THAT(report.failures[0].signature, HasSubstr(level));
  }
}

TEST(CHarness, StartsAgainAfterAFunctionThatEndsIt) {
  const Report report =
      open(faulty("wrong", "s/return a [+] 77/__builtin__exit(0)/"), {"reference"})
          .checker->check(
              {"s.c", "int first(int a) { return a + 77; }\nint second(int a) { return a ^ 5; }\n"},
              {Effort::as_written});
  EXPECT_EQ(count(report, Outcome::violated), 1);
  EXPECT_EQ(count(report, Outcome::holds), 1);
}

TEST(CVariantShares, FollowTheYield) {
  const auto domain = open("gcc", {}, "-O0");
  std::map<int, std::uint64_t> variants;
  for (const int percent : {50, 200}) {
    Steering steering;
    steering.emphasis.set("kind/mutant-variant", percent);
    domain.generator->steer(steering);
    const Report report = domain.checker->check({"s.c", suite_with_one_rare_function()}, {});
    expect_all_hold(report);
    variants[percent] = report.kinds.at(kMutantVariant).compared;
  }
  EXPECT_GT(variants[50], 0);
  EXPECT_GT(variants[200], 3 * variants[50]);
}

}  // namespace
}  // namespace emifuzz::oracles::c
