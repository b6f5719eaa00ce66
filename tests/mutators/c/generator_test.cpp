#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>

#include "mutators/c/generator/generate.h"
#include "mutators/c/generator/pattern.h"
#include "mutators/c/suite.h"
#include "tests/mutators/c/support.h"

namespace emifuzz::mutators::c::generator {
namespace {

using Caution = Arithmetic::Caution;
using testing::ContainsRegex;

constexpr Type kByte{8, false};

Term term_of(std::string_view pattern, Type type, Caution caution = Caution::if_ever_undefined) {
  return instantiate(pattern, {caution}, {[&](char name) { return unknown({name}, type); }, nullptr});
}

std::string suite_of(SuiteOptions options, std::size_t units) {
  Random random(1);
  return SuiteGenerator([](std::string_view) { return true; }, options).generate(units, random);
}

TEST(CTerm, HasTheTypeThatCGivesIt) {
  const auto bit_int = [](int bits, bool is_signed) {
    return Type{bits, is_signed, Type::Sort::bit_precise};
  };
  EXPECT_EQ(common_type(kByte, kBool), kInt);
  EXPECT_EQ(common_type(kUnsigned, kLongLong), kLongLong);
  EXPECT_EQ(common_type(bit_int(7, true), bit_int(7, false)), bit_int(7, false));
  EXPECT_EQ(common_type(bit_int(32, false), kInt), kUnsigned);
  EXPECT_EQ(common_type(bit_int(33, true), kUnsigned), bit_int(33, true));
  EXPECT_EQ(common_type(bit_int(500, true), kFloat), kFloat);
}

TEST(CTerm, KnowsItsRange) {
  const auto range = [](std::string_view pattern) {
    const Interval values = term_of(pattern, kByte).possible;
    return std::pair<long, long>(values.low, values.high);
  };
  EXPECT_EQ(range("x * 3 - y"), std::pair(-255L, 765L));
  EXPECT_EQ(range("(x - 9) >> 2"), std::pair(-3L, 61L));
  EXPECT_EQ(range("(x - y) % 5"), std::pair(-4L, 4L));
  EXPECT_EQ(range("(x - y) & 12"), std::pair(0L, 12L));
  EXPECT_EQ(range("(i8)(x + 1)"), std::pair(-128L, 127L));
}

TEST(CTerm, IsGuardedOnlyWhereItsCautionAsks) {
  EXPECT_EQ(term_of("x * y", kByte).bare(), "x * y");
  EXPECT_EQ(term_of("x * y", kInt).bare(), "(int)(((unsigned)x) * y)");
  EXPECT_EQ(term_of("x * y", kInt, Caution::if_undefined_on_small_inputs).bare(), "x * y");
  EXPECT_EQ(term_of("x / y", kByte).bare(), "x / (y | 1)");
  EXPECT_EQ(term_of("x / y", kByte, Caution::if_usually_undefined).bare(), "x / y");
  EXPECT_EQ(term_of("x >> y", kLongLong).bare(), "x >> (y & 63)");
}

TEST(CTerm, MultipliesFloatsOnlyWhereThatIsExact) {
  EXPECT_EQ(term_of("x * y", kFloat).operation, "+");
  const Term small = Arithmetic().cast(kFloat, unknown("x", kByte));
  EXPECT_EQ(Arithmetic().binary("*", small, small).operation, "*");
}

TEST(CGenerator, WritesEachFamilyAloneUnderItsName) {
  for (const std::string_view family : family_names()) {
    const Program program = parsed(suite_of({.families = {std::string(family)}}, 25));
    const std::vector<Unit> units = find_units(program, EffectAnalysis(program));
    EXPECT_EQ(units.size(), 25U) << family;
    for (const Unit& unit : units) EXPECT_EQ(family_of(program.name_of(unit.entry)), family);
  }
}

TEST(CGenerator, RefusesAFamilyThatTheCompilerLacks) {
  EXPECT_THROW(SuiteGenerator([](std::string_view) { return false; }, {.families = {"vectors"}}),
               std::invalid_argument);
}

// No family is about any of these pairs.
TEST(CGenerator, LetsStorageTypesAndControlFlowMeet) {
  const std::string text = suite_of({}, 3000);
  for (const char* meeting :
       {R"(struct \w+ \{[^}]*_BitInt)", R"(_BitInt\([0-9]+\) \w+\[)", R"(float \*p)", R"(\(\*\w+\)\.f[0-9])",
        R"(for \(\w+_[0-9]+ = )", R"(\w+\[\w+\]\[\w+\] = )", "long double"})
    EXPECT_THAT(text, ContainsRegex(meeting));
}

TEST(CGenerator, LeavesOutWhatDiffersBetweenMachinesIfAsked) {
  EXPECT_THAT(suite_of({.is_portable = true}, 3000),
              testing::Not(ContainsRegex(R"(long double|union |_BitInt\((65|129|192)\))")));
}

TEST(CGenerator, FavoursTheBackEndOfAnotherMachine) {
  const auto chains_in = [](const SuiteOptions& options) {
    return llvm::StringRef(suite_of(options, 1000)).count("chain_");
  };
  EXPECT_LT(2 * chains_in({.is_portable = true}), chains_in({}));
}

}  // namespace
}  // namespace emifuzz::mutators::c::generator
