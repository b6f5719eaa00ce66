// These tests say what `check` makes of a user's own queries, on the real engines.

#include <filesystem>

#include <gmock/gmock.h>

#include "mutators/sql/syntax/lexer.h"
#include "oracles/sql/systems.h"
#include "tests/oracles/sql/bench.h"
#include "tests/oracles/sql/real_engine.h"
#include "tests/planted/sqlite/engines.h"

namespace emifuzz::oracles::sql {
namespace {

using testing::HasSubstr;
using testing::Optional;

class UserQueries : public RealEngine {
 protected:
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
};

class SqliteQueries : public UserQueries {};
class PostgresQueries : public UserQueries {};
class DuckdbQueries : public UserQueries {};
class MysqlQueries : public UserQueries {};
INSTANTIATE_TEST_SUITE_P(Sql, UserQueries, testing::Values("sqlite", "postgres", "duckdb"));
INSTANTIATE_TEST_SUITE_P(Sql, SqliteQueries, testing::Values("sqlite"));
INSTANTIATE_TEST_SUITE_P(Sql, PostgresQueries, testing::Values("postgres"));
INSTANTIATE_TEST_SUITE_P(Sql, DuckdbQueries, testing::Values("duckdb"));
INSTANTIATE_TEST_SUITE_P(Sql, MysqlQueries, testing::Values("mysql", "mariadb"), engine_name);

const std::string kTwoRows = "CREATE TABLE t(a INT); INSERT INTO t VALUES (1), (2);\n";

TEST_P(UserQueries, EachIsCheckedOrItsCulpritIsNamed) {
  expect_fates(
      kTwoRows,
      {{"SELECT max(a), count(*), abs(min(a)) FROM t", "checked"},
       {"SELECT (SELECT u.a + 1 FROM t AS u WHERE u.a = t.a) FROM t", "checked"},
       {"SELECT a FROM t ORDER BY a LIMIT 1", "checked"},
       {"SELECT a FROM t LIMIT 1", "the order does not decide which rows are taken: LIMIT"},
       {"SELECT row_number() OVER (ORDER BY a > 0) FROM t", "checked"},
       {"SELECT a, row_number() OVER (ORDER BY a > 0) FROM t", "the order of peers"},
       {"SELECT row_number() OVER (ORDER BY a > 0), row_number() OVER () FROM t", "the order of peers"},
       {"SELECT random() FROM t", "from call to call: random"},
       {"CREATE VIEW v AS SELECT random() AS r; SELECT 1 FROM v", "random, in the view v"},
       {"EXPLAIN SELECT a FROM t", "checked"},
       {"EXPLAIN DELETE FROM t", "explains a change"}});
}

TEST_P(UserQueries, AScriptCanStartANewDatabase) {
  EXPECT_EQ(fate_of(kTwoRows + ".open :memory:\n" + kTwoRows + "SELECT a FROM t"), "checked");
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
  EXPECT_THAT(check("EXPLAIN DELETE FROM t").refusal, Optional(HasSubstr("explains a change")));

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

TEST_P(SqliteQueries, ASampleThatIsToldToStopRunsNoFurtherStatement) {
  int calls = 0;
  const Report report =
      check_on(*engine, dialect, "CREATE TABLE t(a);\nINSERT INTO t VALUES (1);\nSELECT a FROM t",
               {.effort = Effort::sample, .should_stop = [&] { return ++calls > 1; }});
  EXPECT_EQ(report.counters.at("statements"), 1U);
  EXPECT_THAT(report.notes, testing::ElementsAre(HasSubstr("up to line 2")));
}

TEST_P(SqliteQueries, AFullTextIndexThatTheScriptMayHaveBrokenIsNotJudged) {
  for (const std::string set_up :
       {"CREATE VIRTUAL TABLE t USING fts4(); UPDATE t_segdir SET start_block = 1;",
        "CREATE VIRTUAL TABLE t USING fts4(a); DELETE FROM 't_segdir' NOT INDEXED WHERE level IS NOT "
        "DISTINCT FROM 0;",
        "CREATE VIRTUAL TABLE t USING fts4(a, compress='pack', uncompress='unpack');"})
    EXPECT_THAT(fate_of(set_up + "SELECT 1"), HasSubstr("takes on trust")) << set_up;
}

TEST_P(SqliteQueries, ATreeThatGivesOtherRowsThanTheTextIsNotTrusted) {
  engine = std::make_shared<tests::MisreadingEngine>(tests::Misreading{"a > 1", "a > 0"});
  EXPECT_THAT(fate_of(kTwoRows + "SELECT a FROM t WHERE a>1"), HasSubstr("as emifuzz prints it"));
}

TEST_P(SqliteQueries, ATreeThatMeetsALimitIsNotCalledMisprinted) {
  const std::string script = kTwoRows + "SELECT a FROM t WHERE a>1";
  tests::FailingEngine slow("a > 1", Status::gave_up);
  EXPECT_FALSE(
      check_on(slow, dialect, script, {Effort::exhaustive, 1}).counters.contains("queries-misprinted"));
  tests::FailingEngine strict("a > 1", Status::rejected);
  EXPECT_TRUE(
      check_on(strict, dialect, script, {Effort::exhaustive, 1}).counters.contains("queries-misprinted"));
}

TEST_P(SqliteQueries, OneInternalErrorInUnlikeQueriesIsTwoFailures) {
  tests::FailingEngine faulty("a > 1", Status::internal_error);
  const Report report = check_on(faulty, dialect,
                                 kTwoRows +
                                     "SELECT a FROM t WHERE a > 1; SELECT a FROM t WHERE a > 1 UNION SELECT "
                                     "5; SELECT 7 FROM t WHERE a > 1",
                                 {Effort::sample, 1});
  EXPECT_EQ(report.failures.size(), 2U);
}

TEST_P(SqliteQueries, ABugOfTheOptimiserThatNeedsOtherRowsIsFound) {
  tests::MisreadingEngine faulty({"a < 9", "a > 9", "0xffffffff"});
  const Report report = check_on(faulty, dialect, "CREATE TABLE t(a INT); SELECT a FROM t WHERE a < 9",
                                 {Effort::sample, 1}, "optimizations-off");
  ASSERT_EQ(report.failures.size(), 1U);
  EXPECT_THAT(report.failures[0].repro, HasSubstr("INSERT INTO t"));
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
  const auto defined = [](const std::string& body) {
    return "CREATE FUNCTION f(n INT) RETURNS INT LANGUAGE sql AS $$" + body + "$$; SELECT f(a) FROM t";
  };
  expect_fates(kTwoRows,
               {{"SELECT stddev(a) FROM t", "checked"},
                {"SELECT corr(a, a) FROM t", "a sum may round: corr"},
                {"SELECT generate_series(1, a), to_char(a, '99') FROM t", "checked"},
                {"SELECT DISTINCT generate_series(1, 2) * CAST(a AS NUMERIC(4,1)) FROM t", "checked"},
                {"SELECT now()", "the session or the clock: now"},
                {"SELECT (pg_catalog.random() > 2)::text COLLATE \"C\"", "call to call: random"},
                {"SELECT a FROM t WHERE LOCALTIME IS NULL", "call to call: localtime"},
                {"SELECT TIMESTAMPTZ 'tomorrow 10:00'", "the current time"},
                {"SELECT 1 FROM t TABLESAMPLE SYSTEM (50)", "from call to call: system"},
                {"SELECT ARRAY(SELECT a FROM t)", "the order does not decide"},
                {defined("SELECT abs(n)"), "checked"},
                {defined("SELECT a FROM t"), "may leave the engine a choice: f"},
                {defined("SELECT CAST(random() AS INT)"), "may leave the engine a choice: f"},
                {defined("INSERT INTO t VALUES (n) RETURNING a"), "may change the database: f"},
                {"SELECT setweight('a'::tsvector, 'x')", "ends in an error"}});
}

TEST_P(PostgresQueries, TheEngineDescribesItsTables) {
  expect_fates(
      "DROP TABLE IF EXISTS t;" + kTwoRows,
      {{"CREATE TABLE p(a INT) PARTITION BY LIST (a); SELECT a FROM p", "checked"},
       {"CREATE TABLE child(b INT) INHERITS (t); SELECT a FROM t", "checked"},
       {"CREATE SCHEMA s; CREATE VIEW s.t AS SELECT random() AS a; SELECT a FROM s.t",
        "random, in the view t"},
       {"CREATE SCHEMA s; CREATE VIEW s.t AS SELECT random() AS a; SELECT a FROM t", "checked"},
       {"CREATE TEMP VIEW t AS SELECT random() AS a; SELECT a FROM public.t", "checked"},
       {"CREATE VIEW v AS SELECT * FROM t; ALTER TABLE t ADD b INT; SELECT * FROM v", "checked"},
       {"BEGIN; DROP TABLE t; ROLLBACK; SELECT * FROM t", "checked"},
       {"ALTER TABLE t ALTER a TYPE NUMERIC USING round(1, a); SELECT DISTINCT a FROM t",
        "compare equal: DISTINCT"},
       {"CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false); "
        "CREATE TABLE u AS SELECT chr(33 + 32 * a) COLLATE blind AS s FROM t; SELECT s FROM u GROUP BY s",
        "compare equal: GROUP BY"},
       {R"(CREATE TABLE u("B" INT, b TEXT); SELECT b FROM u)", "checked"},
       {"SET transform_null_equals = on; SELECT a FROM t", "checked"},
       {"SELECT relname FROM pg_class", "the engine's own: pg_class"}});
}

TEST_P(PostgresQueries, AViewThatTheEngineMisprintsRaisesNoAlarmAndHidesNoBug) {
  // The comment makes emifuzz ask the engine for its tables and views.
  const std::string text =
      "CREATE TABLE t(a INT); INSERT INTO t VALUES (1), (2); COMMENT ON TABLE t IS 'two rows';"
      "CREATE VIEW v AS SELECT a FROM t ORDER BY a DESC LIMIT 1; SELECT a FROM v WHERE a > 1";
  const auto check_twin = [&](tests::Misreading bug) {
    tests::MisreadingEngine faulty(engine, std::move(bug));
    return check_on(faulty, dialect, text, {Effort::exhaustive, 1}, "twin");
  };
  const Report misprinted =
      check_twin({"pg_get_viewdef(c.oid)", "replace(pg_get_viewdef(c.oid), 'DESC', '')"});
  EXPECT_THAT(misprinted.failures, testing::IsEmpty());
  EXPECT_THAT(misprinted.verdicts,
              testing::Contains(testing::Field(&Verdict::reason, testing::HasSubstr("prints a view"))));
  EXPECT_THAT(check_twin({"a > 1", "a > 2", "CREATE TEMP TABLE t"}).failures, testing::SizeIs(1));
}

TEST_P(PostgresQueries, OnlyTiesAtTheCutLeaveALimitOpen) {
  expect_fates("CREATE TABLE t(k INT, v INT); INSERT INTO t VALUES (1, 1), (1, 2), (2, 3), (3, 4), (3, 5);",
               {{"SELECT v FROM t ORDER BY k LIMIT 2", "checked"},
                {"SELECT v FROM t ORDER BY k LIMIT 4", "LIMIT"},
                {"SELECT v FROM t ORDER BY k DESC LIMIT 1", "LIMIT"},
                {"SELECT v FROM t ORDER BY k LIMIT 2 OFFSET 1", "LIMIT"},
                {"SELECT v FROM t ORDER BY k OFFSET 2", "checked"},
                {"SELECT v FROM t LIMIT 5", "checked"},
                {"SELECT v FROM t ORDER BY k FETCH FIRST 1 ROW WITH TIES", "checked"},
                {"SELECT DISTINCT ON (k) v FROM t ORDER BY k", "DISTINCT ON"},
                {"SELECT DISTINCT ON (k) v FROM t ORDER BY k, v", "checked"},
                {"WITH t AS (SELECT v AS k, k AS v FROM t) SELECT v FROM t ORDER BY k LIMIT 1", "checked"}});
}

TEST_P(PostgresQueries, AnExperimentLeavesTheScriptsSettingsInForce) {
  Database database(*engine, kPatientLimits, postgres_kind().traits);
  database.extend("SET enable_hashjoin = off");
  database.run_and_restore(dialect.language().optimizer_off, std::array{std::string("SELECT 1")},
                           dialect.language().optimizer_on);
  EXPECT_EQ(database.query("SHOW enable_hashjoin").rows, Rows{{"off"}});
  EXPECT_EQ(database.query("SHOW enable_mergejoin").rows, Rows{{"on"}});
}

TEST_P(PostgresQueries, ABugThatNeedsTheUsersOwnWordsIsReportedInThem) {
  tests::MisreadingEngine faulty(engine, {"a>1", "a>=1", "enable_hashagg"});
  const Report report =
      check_on(faulty, dialect, kTwoRows + "CREATE TABLE u(b INT); select a from t where a>1",
               {Effort::exhaustive, 1}, "optimizations-off");
  ASSERT_EQ(report.failures.size(), 1U);
  EXPECT_THAT(report.failures[0].repro,
              testing::AllOf(HasSubstr("select a from t where a>1"), testing::Not(HasSubstr("TABLE u"))));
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
       {"SELECT arg_max(a, x) FROM t", "checked"},
       {"SELECT a FROM t WHERE a > (SELECT avg(x) FROM t)", "checked"},
       {"SELECT a FROM t WHERE x >= (SELECT avg(x) FROM t)", "the last bit of an average"},
       {"SELECT nullif(a, 1) FROM t", "checked"},
       {"SELECT first_value(a ORDER BY x) OVER (ORDER BY a) FROM t", "an order of its own: first_value"},
       {"FROM t", "checked"}});
}

TEST_P(DuckdbQueries, ItsOwnConstructsAreCheckedUnlessTheyLeaveAChoice) {
  expect_fates(
      "CREATE TABLE t AS SELECT i // 2 AS k, i AS v, chr(65 + 32 * CAST(i % 2 AS INT)) COLLATE NOCASE AS s "
      "FROM range(4) AS r(i);",
      {{"SELECT list(v) FROM t", "the order of its rows: list"},
       {"SELECT list(v ORDER BY v), list(k) FILTER (WHERE FALSE) IS NULL FROM t GROUP BY k", "checked"},
       {"SELECT [first(v)] FROM t", "the order of its rows: first"},
       {"SELECT v.first() FROM t", "the order of its rows: first"},
       {"SELECT arg_max(v, k) FROM t", "the order of its rows: arg_max"},
       {"SELECT list(k) OVER (ORDER BY v), lag(k IGNORE NULLS) OVER (ORDER BY v) FROM t", "checked"},
       {"SELECT list(DISTINCT k ORDER BY k) OVER (ORDER BY v), count(DISTINCT k) OVER () FROM t", "checked"},
       {"SELECT list(DISTINCT k) OVER (ORDER BY v) FROM t", "the order of its rows: list"},
       {"SELECT mode(k) OVER (ORDER BY v) FROM t", "the order of its rows: mode"},
       {"SELECT arg_max(v, k) OVER (ORDER BY v) FROM t", "the order of its rows: arg_max"},
       {"SELECT arg_max(k, v) OVER (ORDER BY v) FROM t", "checked"},
       {"SELECT DISTINCT s FROM t", "compare equal: DISTINCT"},
       {"SELECT DISTINCT * EXCLUDE (k, v) FROM t", "compare equal: DISTINCT"},
       {"SELECT u.v FROM t ASOF JOIN t AS u ON t.k >= u.k", "ASOF JOIN"},
       {"SELECT u.v FROM t ASOF JOIN t AS u ON t.k >= u.v", "checked"},
       {"SELECT * FROM t POSITIONAL JOIN t AS u", "the order of rows"},
       {"SELECT v FROM t QUALIFY row_number() OVER (PARTITION BY k) = 1", "the order of peers"},
       {"SELECT k FROM t QUALIFY row_number() OVER (PARTITION BY k) = 1", "checked"},
       {"SELECT v FROM t USING SAMPLE 1", "a choice: SAMPLE"},
       {"PIVOT t ON k USING first(v)", "a choice: first"},
       {"SELECT (sum(v) EXPORT_STATE) IS NULL FROM t", "a choice: EXPORT_STATE"},
       {"SELECT geomean(v + 1) FROM t", "geomean"},
       {"SELECT current_setting('disabled_optimizers')", "current_setting"},
       {"SELECT * FROM duckdb_settings()", "more than its arguments: duckdb_settings"},
       {"CREATE MACRO noisy(n) AS n + random(); SELECT noisy(v) FROM t", "a choice: noisy"},
       {"SET scalar_subquery_error_on_multiple_rows = false; SELECT (SELECT v FROM t)",
        "the order does not decide"},
       {"SELECT (SELECT v FROM t AS u WHERE u.v + 1 = t.v) FROM t", "checked"}});
}

TEST_P(DuckdbQueries, NoSwitchOfAReproducerIsTakenForASettingOfATestsRunner) {
  ASSERT_FALSE(dialect.switches().empty());
  for (const m::Switch& each : dialect.switches())
    for (const std::string& statement : {each.set, each.reset})
      EXPECT_FALSE(dialect.language().passes_over(m::tokens_of(statement, dialect.syntax()))) << statement;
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

TEST_P(MysqlQueries, WhatAPlanMayConvertEitherWayIsNamed) {
  const std::string converts = "one plan converts";
  expect_fates(
      "CREATE TABLE t(a INT, s VARCHAR(9), d DATE, e ENUM('b', 'a'), f FLOAT); "
      "INSERT INTO t VALUES (1, 'a', '2020-01-01', 'a', 0.1), (3, 'A', NULL, 'b', 2);\n",
      {{"SELECT a FROM t WHERE a = '1' OR s = 0 OR d < '2020-02-01' OR e = 'a'", "checked"},
       {"SELECT 1 FROM t JOIN t AS u ON t.a = u.s", converts},
       {"SELECT a FROM t WHERE a = '1x'", converts},
       {"SELECT a FROM t WHERE d > 2020", converts},
       {"SELECT a FROM t WHERE e < 'b'", converts},
       {"SELECT a FROM t WHERE f = 0.1", converts},
       {"SELECT DISTINCT s FROM t", "values that differ compare equal"},
       {"SELECT x * 3 FROM (SELECT a / 7 AS x FROM t) AS u",
        GetParam() == "mariadb" ? "a quotient has more places" : "checked"},
       {"SELECT a / 7 FROM t", "checked"},
       {"SELECT -a AS a FROM t GROUP BY t.a HAVING a > 0", "both a column and the alias"},
       {"SELECT @n := a FROM t", "a variable"},
       {"SET sql_mode = ''; SELECT a FROM t GROUP BY e IS NULL", "a bare column"},
       {"SET sql_mode = ''; INSERT INTO t(d) VALUES ('0000-00-00'); SELECT a FROM t WHERE d IS NULL",
        "a zero"}});
}

TEST_P(MysqlQueries, AFunctionIsCheckedOnlyIfItIsKnownNotToVary) {
  expect_fates(kTwoRows +
                   "CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC BEGIN RETURN 2 * n; END;"
                   "CREATE FUNCTION dice(n INT) RETURNS INT DETERMINISTIC RETURN rand() * n;"
                   "CREATE FUNCTION turn() RETURNS INT DETERMINISTIC RETURN @n := coalesce(@n, 0) + 1;\n",
               {{"SELECT twice(a), json_extract(json_array(a), '$[0]'), sqrt(a) FROM t", "checked"},
                {"SELECT dice(a) FROM t", "dice"},
                {"SELECT turn() FROM t", "a user-defined function: turn"},
                {"SELECT a FROM t WHERE now() > '2020-01-01'", "the clock: now"},
                {"SELECT uuid() FROM t", "from call to call: uuid"},
                {"SELECT is_free_lock('x') FROM t", "does not model: is_free_lock"}});
}

}  // namespace
}  // namespace emifuzz::oracles::sql
