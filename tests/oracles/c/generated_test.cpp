#include <gmock/gmock.h>

#include "mutators/c/generator/generate.h"
#include "tests/oracles/c/support.h"

namespace emifuzz::oracles::c {
namespace {

// GCC and Clang agree at -O0 only if the functions leave nothing open.
TEST(CGenerated, FunctionsAreMostlyDefinedAndMeanTheSameToAnotherCompiler) {
  mutators::Random random(2);
  const auto without_bit_int = [](std::string_view probe) {
    return probe.find("_BitInt") == std::string_view::npos && probe.find("clzg") == std::string_view::npos;
  };
  const std::string suite = mutators::c::SuiteGenerator(without_bit_int).generate(300, random);
  Report report = open("gcc", {"reference"}, "-O0").checker->check({"suite.c", suite}, {Effort::as_written});
  expect_all_hold(report);
  EXPECT_GT(count(report, Outcome::holds), 280);
  EXPECT_LT(report.counters["calls.failed"] * 5, report.counters["calls"]);
}

}  // namespace
}  // namespace emifuzz::oracles::c
