#include <algorithm>
#include <filesystem>
#include <map>

#include <gtest/gtest.h>

#include "mutators/sql/generate/cases.h"
#include "oracles/sql/engines/sqlite/language.h"
#include "tests/oracles/sql/bench.h"
#include "tests/oracles/sql/planted_bugs.h"
#include "tests/planted/sqlite/engines.h"

namespace emifuzz::oracles::sql {
namespace {

class EveryRelation : public testing::TestWithParam<std::string> {};

TEST_P(EveryRelation, FiresOnItsPlantedBugAndHoldsWithoutIt) {
  const PlantedBug planted = planted_bugs().at(GetParam());
  const m::Dialect dialect = system_dialect();
  const auto check_with = [&](const tests::Misreading& bug) {
    tests::MisreadingEngine engine(bug);
    return check_on(engine, dialect, kSetUp + planted.query, {Effort::exhaustive, 1}, GetParam());
  };

  const Report faulty = check_with(planted.bug);
  ASSERT_FALSE(faulty.failures.empty());
  EXPECT_EQ(faulty.failures[0].relation, GetParam());

  const Report correct = check_with({});
  EXPECT_TRUE(correct.failures.empty());
  EXPECT_GT(count_of(correct, Outcome::holds, GetParam()), 0);
}

/// All but `runs`, whose bugs end a process, and those that are opt-in: see the tests of the domain and the
/// search.
std::vector<std::string> relation_names() {
  std::vector<std::string> names;
  for (const Relation& relation : relations()) {
    if (relation.info.name != kRuns && !relation.info.is_opt_in && relation.suits(sqlite_language()))
      names.emplace_back(relation.info.name);
  }
  return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = std::filesystem::path(info.param).stem();
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Sql, EveryRelation, testing::ValuesIn(relation_names()), test_name);

TEST(SqlRelations, AStoredStepMayHaveTheSyntaxOfAnyEngine) {
  const std::string text =
      "partition at 3 variant 0 with DATE '2020-01-01' = CAST('2020-01-02' AS DATE) OR EXISTS (SELECT "
      "CAST('[1]' AS INT[]) FROM t ASOF JOIN u ON a < b)";
  EXPECT_EQ(to_text(parse_step(text).value()), text);
}

TEST(SqlRelations, AllHoldOnACorrectEngine) {
  // Without the features that have bugs of their own in common releases.
  const m::Dialect dialect = system_dialect({"GENERATED", "rtree", "FULL JOIN"});
  tests::PlainEngine engine;
  std::map<std::string_view, int> held;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    mutators::Random random(seed);
    std::string text = m::generate_case(dialect, random);
    if (seed % 3 == 0) text = m::mutate_case(text, {}, dialect, random);
    const Report report = check_on(engine, dialect, text, {Effort::sample, seed});
    for (const Failure& failure : report.failures) {
      // Some releases fail their own integrity check on a sound table; the planted bug covers that relation.
      EXPECT_EQ(failure.relation, kIntegrity) << "seed " << seed << "\n" << failure.repro;
    }
    for (const Verdict& verdict : report.verdicts)
      held[verdict.relation] += static_cast<int>(verdict.outcome == Outcome::holds);
  }
  for (const std::string& name : relation_names()) {
    // A relation for a rare construct gets cases of its own.
    for (std::uint64_t seed = 0; held[name] < 10 && seed < 400; ++seed) {
      mutators::Random random(seed);
      const Report report =
          check_on(engine, dialect, m::generate_case(dialect, random), {Effort::sample, seed}, name);
      for (const Failure& failure : report.failures) ADD_FAILURE() << failure.repro;
      held[name] += static_cast<int>(count_of(report, Outcome::holds, name));
    }
    EXPECT_GE(held[name], 10) << name;
  }
}

/// Each file is a query with more than one right answer, or a rewrite that looks sound and is not.
class SoundOn : public testing::TestWithParam<std::string> {};

TEST_P(SoundOn, RaisesNoAlarm) {
  const m::Dialect dialect = system_dialect();
  targets::sqlite::Engine engine(targets::sqlite::Library::load(""));
  const Report report = check_on(engine, dialect, text_of_file(GetParam()), {Effort::exhaustive, 1});
  EXPECT_EQ(report.refusal, std::nullopt);
  EXPECT_FALSE(report.verdicts.empty());
  for (const Failure& failure : report.failures) ADD_FAILURE() << failure.repro;
}

std::vector<std::string> sound_files() {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator("tests/oracles/sql/sound"))
    files.push_back(entry.path());
  std::sort(files.begin(), files.end());
  return files;
}

INSTANTIATE_TEST_SUITE_P(Sql, SoundOn, testing::ValuesIn(sound_files()), test_name);

}  // namespace
}  // namespace emifuzz::oracles::sql
