#include <filesystem>
#include <map>

#include <gtest/gtest.h>

#include "mutators/sql/generate/cases.h"
#include "tests/oracles/sql/bench.h"
#include "tests/planted/sqlite/engines.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr const char* kSetUp = R"(
  CREATE TABLE t(a INT, b INT);
  INSERT INTO t VALUES (1, 1), (2, 1), (3, 2), (NULL, 2), (2, NULL);
  CREATE TABLE u(c INT);
  INSERT INTO u VALUES (1), (2), (7);
)";

struct PlantedBug {
  std::string query;
  tests::Misreading bug;
};

/// For each relation, a bug of the sort that it is there to catch.
std::map<std::string_view, PlantedBug> planted_bugs() {
  const std::string filter = "SELECT a, b FROM t WHERE a > 1";
  const std::string both = "SELECT a FROM t WHERE a > 1 AND b = 1";
  const std::string join = "SELECT a, c FROM t JOIN u ON a = c";
  const std::string left_join = "SELECT a, c FROM t LEFT JOIN u ON a = c";
  const std::string sees_other_rows = "a > 1 AND (SELECT count(*) FROM t) = 5";
  const auto off_by_one_unless = [&](const char* cure) {
    return PlantedBug{filter, {"a > 1", "a >= 1", cure}};
  };
  return {
      {"partition", {filter, {"(a > 1) IS NULL", "0"}}},
      {"partition-on", {join, {"(a = c) IS NULL", "0"}}},
      {"partition-having", {"SELECT a FROM t GROUP BY a HAVING a > 1", {"(a > 1) IS NULL", "0"}}},
      {"partition-distinct", {"SELECT DISTINCT a FROM t WHERE a > 1", {"(a > 1) IS NULL", "0"}}},
      {"partition-aggregate", {"SELECT count(*) FROM t WHERE a > 1", {"(a > 1) IS NULL", "0"}}},
      {"range-split", {"SELECT a, b FROM t", {" >= ", " > "}}},
      {"table-split", {"SELECT b FROM t", {"UNION ALL", "INTERSECT"}}},
      {"paging", {filter, {"OFFSET 1", "OFFSET 2"}}},
      {"conjunction", {both, {"a > 1 AND b = 1", "a > 1 OR b = 1"}}},
      {"tighten", {filter, {"a > 1 AND", "a > 1 OR"}}},
      {"widen-join", {join, {"LEFT JOIN u ON", "LEFT JOIN u ON c > 1 AND"}}},
      {"delete-unmatched", {filter + " ORDER BY 1", {"a > 1 ORDER", sees_other_rows + " ORDER"}}},
      {"add-noise",
       {"SELECT a FROM t WHERE a = 3 ORDER BY 1",
        {"a = 3 ORDER", "a = 3 AND (SELECT count(*) FROM t) = 5 ORDER"}}},
      {"add-and-remove", {"SELECT a FROM t", {"DELETE FROM t WHERE", "DELETE FROM t WHERE a = 3 OR"}}},
      {"dead-branch", {"SELECT a FROM t WHERE a > 9 OR b = 1", {"a > 9 OR", "a > 9 AND"}}},
      {"unrelated-table", {filter, {"LEFT JOIN", "JOIN"}}},
      {"conjunct-order", {both, {"b = 1 AND a > 1", "b = 1"}}},
      {"join-order", {join, {"CROSS JOIN t WHERE", "CROSS JOIN t WHERE a > 1 AND"}}},
      {"arm-order",
       {"SELECT a FROM t UNION SELECT c FROM u", {"FROM u UNION SELECT", "FROM u EXCEPT SELECT"}}},
      {"column-order", off_by_one_unless("t(b INT, a INT)")},
      {"insertion-order", {filter, {"a > 1", "a > 1 AND rowid > 2"}}},
      {"mirror-join", {left_join, {"RIGHT JOIN", "JOIN"}}},
      {"mirror-comparison", {filter, {"1 < a", "1 <= a"}}},
      {"de-morgan", {both, {" OR ", " AND "}}},
      {"order", {filter, {"1 DESC", "1"}}},
      {"shift-and-scale", {filter, {"a > 2147483647", "a > -1"}}},
      {"equivalent-expression", {"SELECT a FROM t WHERE a BETWEEN 2 AND 3", {"a >= 2", "a > 2"}}},
      {"row-by-parts", {"SELECT a FROM t WHERE (a, b) > (2, 1)", {"(a, b) >", "(a, b) >="}}},
      {"negative-literal", {"SELECT a FROM t WHERE a > -2", {"> -2", "> 2"}}},
      {"equivalent-query", {"SELECT DISTINCT b FROM t", {" GROUP BY 1", ""}}},
      {"fold-subquery",
       {"SELECT a FROM t WHERE a = (SELECT min(c) FROM u)", {"a = (SELECT min", "a = (SELECT max"}}},
      {"bound-parameter", {filter, {"> :p", "> NULL"}}},
      {"opaque-filter", {filter, {"WHERE a > 1", "WHERE a >= 1"}}},
      {"through-view", {"SELECT b FROM t", {"SELECT * FROM result", "SELECT DISTINCT * FROM result"}}},
      {"through-subquery", {"SELECT b FROM t", {"(SELECT * FROM t", "(SELECT * FROM t WHERE a"}}},
      {"per-row", {filter, {"WHERE a > 1", "WHERE a >= 1"}}},
      {"count", {"SELECT a FROM t", {"count(*)", "count(a)"}}},
      {"same-rows-changed", {filter, {"DELETE FROM t WHERE a > 1", "DELETE FROM t WHERE a >= 1"}}},
      {"optimizations-off", off_by_one_unless("optimizations 0xffffffff")},
      {"planner-settings", off_by_one_unless("automatic_index = OFF")},
      {"not-indexed", {filter, {"t WHERE a > 1", "t WHERE a >= 1"}}},
      {"twin", off_by_one_unless("CREATE TEMP TABLE t")},
      {"add-index", off_by_one_unless("CREATE INDEX")},
      {"statistics", off_by_one_unless("ANALYZE")},
      {"integrity",
       {"CREATE TABLE n(a); INSERT INTO n VALUES (NULL)",
        {"PRAGMA integrity_check", "SELECT 'NULL value in n.a'"}}},
  };
}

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
    if (relation.info.name != kRuns && !relation.info.is_opt_in) names.emplace_back(relation.info.name);
  }
  return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = std::filesystem::path(info.param).stem();
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Sql, EveryRelation, testing::ValuesIn(relation_names()), test_name);

TEST(SqlRelations, AllHoldOnACorrectEngine) {
  // Without the features that have bugs of their own in common releases.
  const m::Dialect dialect = system_dialect({"GENERATED", "rtree", "FULL JOIN"});
  tests::PlainEngine engine;
  std::map<std::string_view, int> held;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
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
  for (const std::string& name : relation_names()) EXPECT_GE(held[name], 10) << name;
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
