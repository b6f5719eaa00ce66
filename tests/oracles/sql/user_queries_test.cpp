// These tests say what `check` makes of a user's own queries, on the real engines.

#include <filesystem>

#include <gmock/gmock.h>

#include "oracles/sql/systems.h"
#include "tests/oracles/sql/bench.h"
#include "tests/planted/duckdb.h"
#include "tests/planted/sqlite/engines.h"

namespace emifuzz::oracles::sql {
namespace {

using testing::HasSubstr;
using testing::Optional;

class UserQueries : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "duckdb") options.release = tests::kDuckdb;
    if (options.release && !std::filesystem::exists(*options.release)) GTEST_SKIP() << "no DuckDB";
    engine = engine_kind_named(GetParam()).load(options).open_engine(/*in_process=*/true);
    dialect = probe_dialect(*engine, engine_kind_named(GetParam()).traits);
  }

  /// Returns why the last query of a script goes through no relation, or "checked".
  std::string fate_of(const std::string& script) {
    const Report report = check_on(*engine, dialect, script, {Effort::exhaustive, 1}, "optimizations-off");
    EXPECT_EQ(report.refusal, std::nullopt) << script;
    for (const Failure& failure : report.failures) ADD_FAILURE() << failure.repro;
    EXPECT_EQ(report.checked + report.unchecked.size(), 1U) << script;
    return report.unchecked.empty() ? "checked" : report.unchecked.back().cause;
  }

  void expect_fates(const std::string& set_up,
                    std::initializer_list<std::pair<std::string, std::string>> queries) {
    for (const auto& [query, fate] : queries) EXPECT_THAT(fate_of(set_up + query), HasSubstr(fate)) << query;
  }

  DomainOptions options;
  std::shared_ptr<targets::sql::Engine> engine;
  m::Dialect dialect;
};

class SqliteQueries : public UserQueries {};
class PostgresQueries : public UserQueries {};
class DuckdbQueries : public UserQueries {};
INSTANTIATE_TEST_SUITE_P(Sql, UserQueries, testing::Values("sqlite", "postgres", "duckdb"));
INSTANTIATE_TEST_SUITE_P(Sql, SqliteQueries, testing::Values("sqlite"));
INSTANTIATE_TEST_SUITE_P(Sql, PostgresQueries, testing::Values("postgres"));
INSTANTIATE_TEST_SUITE_P(Sql, DuckdbQueries, testing::Values("duckdb"));

const std::string kTwoRows = "CREATE TABLE t(a INT); INSERT INTO t VALUES (1), (2);\n";

TEST_P(UserQueries, EachIsCheckedOrItsCulpritIsNamed) {
  expect_fates(kTwoRows,
               {{"SELECT max(a), count(*), abs(min(a)) FROM t", "checked"},
                {"SELECT (SELECT u.a + 1 FROM t AS u WHERE u.a = t.a) FROM t", "checked"},
                {"SELECT a FROM t ORDER BY a LIMIT 1", "checked"},
                {"SELECT a FROM t LIMIT 1", "the order does not decide which rows are taken: LIMIT"},
                {"SELECT random() FROM t", "from call to call: random"},
                {"CREATE VIEW v AS SELECT random() AS r; SELECT 1 FROM v", "random, in the view v"},
                {"EXPLAIN SELECT 1", "beyond the parser: `EXPLAIN`"}});
}

TEST_P(SqliteQueries, AQueryIsNotCheckedByARelationThatWasNotSelected) {
  const std::string script = kTwoRows + "SELECT a FROM t;";
  EXPECT_EQ(check_on(*engine, dialect, script, {Effort::exhaustive, 1}, "integrity").checked, 0U);
  EXPECT_EQ(check_on(*engine, dialect, script, {Effort::exhaustive, 1}, "runs").checked, 1U);
}

TEST_P(SqliteQueries, AFileWithoutACheckedQueryIsRefused) {
  const Domain domain = open_domain(sqlite_kind(), {.in_process = true});
  const auto check = [&](const std::string& queries) {
    return domain.checker->check({"q.sql", kTwoRows + queries}, {Effort::exhaustive, 1});
  };
  EXPECT_EQ(check("").refusal, "q.sql: it holds no query");
  EXPECT_THAT(check("EXPLAIN SELECT a FROM t").refusal, Optional(HasSubstr("`EXPLAIN`")));

  const Report mixed = check("SELECT a FROM t;\nSELECT\n  random();");
  EXPECT_EQ(mixed.refusal, std::nullopt);
  EXPECT_EQ(mixed.checked, 1U);
  EXPECT_EQ(mixed.counters.at("queries"), 2U);
  EXPECT_EQ(mixed.counters.at("queries-checked"), 1U);
  ASSERT_EQ(mixed.unchecked.size(), 1U);
  EXPECT_EQ(mixed.unchecked[0].line, 3);
  EXPECT_EQ(mixed.unchecked[0].name, "SELECT random()");
}

TEST_P(SqliteQueries, ASampleWhoseQueriesAreAllRejectedSaysWhy) {
  const auto sample = [&](const std::string& queries) {
    return check_on(*engine, dialect, kTwoRows + queries, {Effort::sample, 1});
  };
  const Report rejected = sample("SELECT b FROM t");
  EXPECT_EQ(rejected.refusal, "case.sql:2: no such column: b");
  EXPECT_EQ(count_of(rejected, Outcome::holds), 0);
  EXPECT_EQ(sample("SELECT b FROM t; SELECT a FROM t").refusal, std::nullopt);
}

TEST_P(SqliteQueries, ATreeThatGivesOtherRowsThanTheTextIsNotTrusted) {
  engine = std::make_shared<tests::MisreadingEngine>(tests::Misreading{"a > 1", "a > 0"});
  EXPECT_THAT(fate_of(kTwoRows + "SELECT a FROM t WHERE a>1"), HasSubstr("as emifuzz prints it"));
}

TEST_P(SqliteQueries, AFailureCallsNeitherSideRight) {
  tests::MisreadingEngine faulty({"count(CASE WHEN a > 2", "count(CASE WHEN a > 0"});
  const Report report =
      check_on(faulty, dialect, kTwoRows + "SELECT a FROM t WHERE a > 2", {Effort::exhaustive, 1}, "per-row");
  ASSERT_EQ(report.failures.size(), 1U);
  EXPECT_EQ(report.failures[0].expected,
            "the follow-up returns one row with the number of the source's rows");
  EXPECT_EQ(report.failures[0].actual, "source: no rows; follow-up: (2)");
}

TEST_P(SqliteQueries, HaveTheirOwnNamesAndClock) {
  std::string chain = "a = 0";
  for (int link = 1; link < 900; ++link) chain += " OR a = " + std::to_string(link);
  expect_fates(kTwoRows + "CREATE TABLE w(s); INSERT INTO w VALUES ('now');",
               {{R"(SELECT a AS x FROM t WHERE "x" > 1 OR "a" = "word")", "checked"},
                {"SELECT main.t.a FROM main.t", "checked"},
                {"SELECT a FROM t WHERE " + chain, "checked"},
                {"SELECT date(a) FROM t", "checked"},
                {"SELECT date(s) FROM w", "the current time may be read as a date: w"},
                {"SELECT date('n' || 'ow')", "the current time"},
                {"SELECT pow(a * 1.0, -1) FROM t", "checked"},
                {"SELECT pow(a * -0.0, -1) FROM t", "the sign of a zero"},
                {"SELECT name FROM sqlite_master", "the engine's own: sqlite_master"},
                {"SELECT abs(-9223372036854775807 - a) FROM t", "ends in an error: integer overflow"}});
}

TEST_P(PostgresQueries, EqualValuesThatCanBeToldApartAreTies) {
  const std::string set_up = R"(
    CREATE TABLE t(k INT, x NUMERIC, at TIMESTAMP);
    INSERT INTO t VALUES (1, 1.0, '2020-01-02'), (2, 1.0000000000000000000000000, '2020-01-01 12:00'), (3, 2, NULL);)";
  expect_fates(set_up, {{"SELECT min(x) / 3 FROM t", "compare equal: min"},
                        {"SELECT min(x) / 3 FROM t WHERE k > 1", "checked"},
                        {"SELECT DISTINCT (at - DATE '2020-01-01') * k FROM t", "compare equal: DISTINCT"},
                        {"SELECT DISTINCT at - DATE '2020-01-01' FROM t", "checked"}});
  const Report report =
      check_on(*engine, dialect, set_up + "SELECT k FROM t WHERE x / 3 > 0.33333333333333333333",
               {Effort::exhaustive, 1}, "partition");
  EXPECT_EQ(report.checked, 1U);
  for (const Failure& failure : report.failures) ADD_FAILURE() << failure.repro;
}

TEST_P(PostgresQueries, ALiteralKeepsItsWidthWhereAShiftWouldShowIt) {
  const auto rewrites = [&](const std::string& query) {
    const Report report = check_on(*engine, dialect, query, {Effort::exhaustive, 1}, "negative-literal");
    EXPECT_TRUE(report.failures.empty()) << query;
    return report.checked;
  };
  EXPECT_EQ(rewrites("SELECT -2147483648 << 1"), 0U);
  EXPECT_EQ(rewrites("SELECT -2147483648 + 1"), 1U);
}

TEST_P(PostgresQueries, TheCatalogSaysWhatAFunctionIs) {
  expect_fates(kTwoRows, {{"SELECT stddev(a) FROM t",
                           "an aggregate or window function that emifuzz does not model: stddev"},
                          {"SELECT generate_series(1, a) FROM t", "a set of rows: generate_series"},
                          {"SELECT now()", "the session or the clock: now"},
                          {"SELECT setweight('a'::tsvector, 'x')", "ends in an error"}});
}

TEST_P(PostgresQueries, OnlyTheTablesOfAnUnreadDefinitionGoUnchecked) {
  const std::string parts = "CREATE TABLE p(a INT) PARTITION BY LIST (a);";
  expect_fates(
      "DROP TABLE IF EXISTS t;" + kTwoRows,
      {{parts + "SELECT a FROM p", "cannot follow: p, at `PARTITION`"},
       {parts + "SELECT a FROM t", "checked"},
       {"CREATE TABLE child(b INT) INHERITS (t); SELECT a FROM t", "t, at `INHERITS`"},
       {"ALTER TABLE t ADD PRIMARY KEY (a); CREATE INDEX ON t(a); SELECT a FROM t", "checked"},
       {"DROP TABLE t; CREATE TABLE t(b TEXT); SELECT b FROM t", "checked"},
       {"CREATE VIEW v AS SELECT a FROM t; DROP TABLE IF EXISTS T CASCADE; CREATE VIEW v AS SELECT 1 AS b; "
        "SELECT b FROM v",
        "checked"},
       {"CREATE VIEW v AS SELECT * FROM t; ALTER TABLE t ADD b INT; SELECT * FROM v", "v, at `ADD COLUMN`"},
       {"BEGIN; ALTER TABLE t ADD b INT; ROLLBACK; SELECT * FROM t", "t, at `ROLLBACK`"},
       {R"(CREATE TABLE "T"("B" INT); SELECT "B" FROM "T")", "checked"},
       {R"(CREATE TABLE u("B" INT, b TEXT); SELECT b FROM u)", "differ only in case"},
       {"SET transform_null_equals = on; SELECT a FROM t", "SET transform_null_equals"},
       {"WITH c AS (SELECT 1) SELECT a FROM t FOR UPDATE", "beyond the parser"}});
}

TEST_P(PostgresQueries, AnExperimentLeavesTheScriptsOwnTransactionOpen) {
  const Report report =
      check_on(*engine, dialect, "BEGIN;" + kTwoRows + "SELECT a FROM t; COMMIT; SELECT a FROM t",
               {Effort::exhaustive, 1}, "twin");
  EXPECT_EQ(report.refusal, std::nullopt);
  EXPECT_EQ(report.checked, 2U);
}

TEST_P(DuckdbQueries, WhatItRoundsByItsPlanOrItsTypesIsNotCompared) {
  expect_fates(
      "CREATE TABLE t(a INT, h HUGEINT, x DECIMAL(15,2), r DOUBLE); INSERT INTO t VALUES (1, 1, 0.1, "
      "'-0.0');",
      {{"SELECT avg(x) FROM t", "the last bit of an average depends on the plan: avg"},
       {"SELECT avg(a), sum(x) FROM t", "checked"},
       {"SELECT sum(1) UNION ALL SELECT 1.0 UNION ALL SELECT 1.25", "drops some of their places"},
       {"SELECT 1 UNION ALL SELECT 1.0 UNION ALL SELECT 1.25", "checked"},
       {"SELECT a FROM t WHERE h IN (2.0, 1.04)", "drops some of their places: IN"},
       {"SELECT a FROM t WHERE x IN (2.0, 1.04)", "checked"},
       {"SELECT 1 / r FROM t", "the sign of a zero"},
       {"SELECT 1 / (r + 1) FROM t", "checked"},
       {"SELECT max(a, 2) IS NULL FROM t",
        "an aggregate or window function that emifuzz does not model: max"},
       {"SELECT arg_max(a, x) FROM t", "does not model: arg_max"},
       {"SELECT nullif(a, 1) FROM t", "checked"},
       {"SELECT first_value(a ORDER BY x) OVER (ORDER BY a) FROM t", "an order of its own: first_value"},
       {"FROM t", "beyond the parser: `FROM`"}});
}

TEST(SqlFunctionCatalog, AUsersFunctionOfAKnownNameIsAHazard) {
  const m::Catalog catalog(sqlite_kind().traits.language);
  const Node query = m::parse_statement("SELECT abs(1)", catalog.syntax()).tree;
  const m::Analysis analysis(query, catalog);
  m::FunctionCatalog functions;
  functions.add("abs", "scalar", 1);
  EXPECT_EQ(functions.hazard_in(analysis).text(), "");
  functions.add("abs", "user", 1);
  EXPECT_EQ(functions.hazard_in(analysis).text(), "a user-defined function: abs");
}

}  // namespace
}  // namespace emifuzz::oracles::sql
