// These tests run on the real engines, which they take from `kEngineKinds`.

#include <algorithm>
#include <filesystem>
#include <set>

#include <gmock/gmock.h>

#include "mutators/sql/generate/cases.h"
#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/scripts/excerpt.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "oracles/configurations.h"
#include "oracles/sql/setup.h"
#include "oracles/sql/systems.h"
#include "targets/sql/postgres_style_filter.h"
#include "tests/oracles/sql/bench.h"
#include "tests/oracles/sql/planted_bugs.h"
#include "tests/oracles/sql/real_engine.h"
#include "tests/temporary_folder.h"

namespace emifuzz::oracles::sql {
namespace {

using testing::HasSubstr;
using testing::Not;

/// MySQL and MariaDB have one syntax, which is far from that of the others.
bool is_like_mysql(const m::Dialect& dialect) { return dialect.syntax().has_hints; }

class EveryEngine : public RealEngine {
 protected:
  /// Keeps the generator and the relations from the optional syntax and the switches with which the engine
  /// has bugs of its own.
  void forget_faulty_syntax() {
    std::vector<std::string> probes;
    if (is_like_mysql(dialect)) probes = {" < ALL "};
    if (GetParam() == "duckdb") probes = {" ASOF ", " AS (a", "'filter_pushdown'"};
    auto lacking = engine;
    for (const std::string& probe : probes)
      lacking = std::make_shared<tests::MisreadingEngine>(lacking, tests::Misreading{probe, " ( ) "});
    dialect = probe_dialect(*lacking, engine_kind().traits);
  }
};

/// The engines with static types share these tests. Those of SQLite are in relations_test.cpp.
class Typed : public EveryEngine {};

auto engines_with(std::initializer_list<m::TypeModel> models) {
  std::vector<std::string> names;
  for (const auto engine_kind : kEngineKinds)
    if (const m::Language& language = engine_kind().traits.language;
        std::ranges::count(models, language.types.model) > 0)
      names.emplace_back(language.name);
  return testing::ValuesIn(names);
}

void spell_for_mysql(std::map<std::string_view, PlantedBug>& bugs) {
  const std::string filter = bugs["forced-plan"].query;
  bugs["grouping-sets"] = {"SELECT a, b, count(*) FROM t GROUP BY a, b WITH ROLLUP", {" WITH ROLLUP", ""}};
  bugs["bound-parameter"] = {filter, {"> ?", ">= ?"}};
  bugs["second-execution"] = {filter, {"FROM 'SELECT a, b", "FROM 'SELECT a, a"}};
  bugs["order"] = {filter, {"1 DESC", "1"}};
  bugs["twin"].bug.unless = "CREATE TABLE twin_t";
  bugs["storage-engine"] = bugs["twin"];
  bugs["hints"] = {filter, {"STRAIGHT_JOIN a, b", "STRAIGHT_JOIN a, a"}};
  bugs["count"].bug = {"count(*)", "count(c0)"};
}

std::map<std::string_view, PlantedBug> typed_bugs(const m::Dialect& dialect) {
  const std::string filter = "SELECT a, b FROM t WHERE a > 1";
  std::map<std::string_view, PlantedBug> bugs = planted_bugs();
  bugs["optimizations-off"].bug.unless = dialect.language().optimizer_off.back();
  bugs["fixed-order"].bug.unless = dialect.language().optimizer_off.back();
  const m::Switch& setting = dialect.switches().front();
  bugs["default-plan"] = {setting.set + ";" + filter, {"a > 1", "a >= 1", setting.reset}};
  bugs["prepared"] = {"PREPARE p AS SELECT a FROM t WHERE a > $1; EXECUTE p(1)", {"> $1", ">= $1"}};
  bugs["grouping-sets"] = {"SELECT a, b, grouping(a, b), count(*) FROM t GROUP BY CUBE(a, b)",
                           {"CUBE", "ROLLUP"}};
  bugs["collation-as-function"] = {"SELECT a FROM t WHERE 'A' COLLATE NOCASE = 'a'", {" COLLATE NOCASE", ""}};
  bugs["function-as-case"] = {"SELECT greatest(a, b) FROM t", {"greatest", "least"}};
  bugs["window-as-subquery"] = {"SELECT rank() OVER (PARTITION BY b ORDER BY a DESC) FROM t",
                                {"PARTITION BY b ", ""}};
  bugs["forced-plan"] = {filter, {"a > 1", "a >= 1", "SET "}};
  bugs["insertion-order"] = {filter, {"ORDER BY 1 DESC", "ORDER BY 1 DESC LIMIT 2"}};
  bugs["bound-parameter"] = {filter, {"> CAST($1", ">= CAST($1"}};
  bugs["order"] = {filter, {"1 DESC NULLS", "1 NULLS"}};
  bugs["add-noise"] = {filter + " ORDER BY 1",
                       {"a > 1 ORDER", "a > 1 AND (SELECT count(*) FROM t) = 5 ORDER"}};
  bugs["shift-and-scale"].query =
      "CREATE TABLE w(a BIGINT); INSERT INTO w VALUES (1), (2); SELECT a FROM w WHERE a > 1";
  bugs["second-execution"] = {filter, {"AS SELECT a, b", "AS SELECT a, a"}};
  bugs["quantifier-as-exists"] = {"SELECT a FROM t WHERE a > ALL (SELECT c FROM u WHERE c < 3)",
                                  {" ALL ", " ANY "}};
  bugs["returning"] = {filter, {"a > 1 RETURNING", "a >= 1 RETURNING"}};
  bugs["merge"] = {"SELECT a, c FROM t JOIN u ON t.a = u.c", {"WHEN MATCHED", "WHEN MATCHED AND c > 1"}};
  if (is_like_mysql(dialect)) spell_for_mysql(bugs);
  return bugs;
}

TEST_P(Typed, EveryRelationFiresOnItsPlantedBugAndHoldsWithoutIt) {
  const std::map<std::string_view, PlantedBug> bugs = typed_bugs(dialect);
  for (const Relation& relation : relations()) {
    const std::string_view name = relation.info.name;
    if (name == kRuns || relation.info.is_opt_in || !relation.suits(dialect.language())) continue;
    const std::string text = kSetUp + bugs.at(name).query;
    tests::MisreadingEngine faulty(engine, bugs.at(name).bug);
    const auto fires = [&](std::uint64_t seed) {
      return !check_on(faulty, dialect, text, {Effort::exhaustive, seed}, name).failures.empty();
    };
    EXPECT_TRUE(fires(1) || fires(2) || fires(3) || fires(4)) << name;
    const Report correct = check_on(*engine, dialect, text, {Effort::exhaustive, 1}, name);
    EXPECT_TRUE(correct.failures.empty()) << name;
    EXPECT_GT(count_of(correct, Outcome::holds, name), 0) << name;
  }
}

TEST_P(EveryEngine, GeneratedCasesAreValidAndCatchAPlantedBug) {
  forget_faulty_syntax();
  tests::MisreadingEngine faulty(engine, {" >= ", " > "});
  std::map<std::string, std::uint64_t> total;
  std::size_t failures = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    mutators::Random random(seed);
    const Report report =
        check_on(faulty, dialect, m::generate_case(dialect, random), {Effort::sample, seed});
    EXPECT_FALSE(report.features.empty());
    failures += report.failures.size();
    for (const auto& [name, tally] : report.counters) total[name] += tally;
  }
  EXPECT_LT(total["statements.failed"] * 10, total["statements"]);
  EXPECT_GT(failures, 1U);
}

TEST_P(Typed, TemptingCasesRaiseNoAlarm) {
  forget_faulty_syntax();
  for (const std::string& name : is_like_mysql(dialect) ? std::vector<std::string>{"mysql"}
                                                        : std::vector<std::string>{"typed", GetParam()}) {
    const Report report = check_on(*engine, dialect, text_of_file("tests/oracles/sql/sound-" + name + ".sql"),
                                   {Effort::exhaustive, 1});
    EXPECT_EQ(report.refusal, std::nullopt);
    EXPECT_GT(count_of(report, Outcome::holds), 0);
    for (const Failure& failure : report.failures) ADD_FAILURE() << failure.repro;
  }
}

/// The same is tested of MySQL in tests/targets/mysql.
class LikePostgres : public EveryEngine {};

TEST_P(LikePostgres, NoStatementReachesAFileOrOutlastsItsLimit) {
  tests::TemporaryFolder folder;
  const std::string secret = folder.write("secret.csv", "1\n");
  const std::string written = folder / "written";
  Database database(*engine, kCampaignLimits, engine_kind().traits);
  for (const std::string& statement :
       {"COPY (SELECT 1) TO '" + written + "'", "SELECT pg_read_file('" + secret + "')",
        "SELECT * FROM read_csv('" + secret + "')", "ATTACH '" + written + "'",
        "SET log_query_path = '" + written + "'", std::string("INSTALL httpfs"),
        std::string("CREATE DATABASE other"), std::string("ALTER SYSTEM SET port = 1"),
        std::string("SET enable_external_access = true"),
        "DO $$BEGIN COPY (SELECT 1) TO '" + written + "'; END$$",
        "DO $$BEGIN COPY (SELECT 1) TO PROGRAM 'touch " + written + "'; END$$",
        std::string("CREATE EXTENSION file_fdw"),
        "CREATE FUNCTION f() RETURNS INT AS '" + secret + "' LANGUAGE C", "EXPORT DATABASE '" + written + "'",
        "ATTACH ':memory:' || '" + written + "'"})
    EXPECT_FALSE(database.query(statement).ok()) << statement;
  EXPECT_FALSE(std::filesystem::exists(written));
  EXPECT_EQ(
      database.query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n")
          .status,
      Status::gave_up);
  EXPECT_EQ(database.query("SELECT 1.50, 2.00, TRUE, CAST('NaN' AS FLOAT8), NULL").rows,
            (Rows{{1.5, std::int64_t{2}, std::int64_t{1}, "NaN", {}}}));
}

TEST_P(LikePostgres, GeneratesItsOwnConstructsAndTheFunctionsOfItsCatalog) {
  sql::Setup setup(engine_kind(), options);
  setup.list_forms();
  const auto lists = [&](std::string_view name) {
    return std::ranges::any_of(setup.dialect.listed_forms(),
                               [&](const m::Form& form) { return form.pattern.is(Kind::call, name); });
  };
  EXPECT_TRUE(lists(GetParam() == "postgres" ? "initcap" : "levenshtein"));
  EXPECT_FALSE(lists("random"));
  std::string all;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    mutators::Random random(seed);
    all += m::generate_case(setup.dialect, random);
  }
  std::vector<std::string> parts = {"GROUPING SETS", "DISTINCT ON", "EXCEPT ALL",
                                    "INTERVAL",      "unnest(",     "generate_series("};
  parts.insert(parts.end(), GetParam() == "postgres"
                                ? std::initializer_list<std::string>{"PARTITION OF", "USING gin",
                                                                     "USING gist", "WITH TIES"}
                                : std::initializer_list<std::string>{"QUALIFY", "ASOF", "ANTI JOIN",
                                                                     "TRY_CAST", "STRUCT(", "IGNORE NULLS"});
  for (const std::string& part : parts) EXPECT_TRUE(m::mentions(all, part)) << part;
}

TEST_P(EveryEngine, TheSettingsModelFitsAndChangesNoResult) {
  const std::string model = "corpus/models/" + GetParam() + ".toml";
  options.strength = 2;
  options.models = {{model, text_of_file(model)}};
  options.relations = {std::string(kConfigurationRelation)};
  const Domain domain = open_domain(engine_kind(), options);
  EXPECT_LE(domain.checker->configurations()->left_out().size(), 6U);
  const Report report = domain.checker->check(
      {"case.sql", kSetUp + std::string("SELECT a, c FROM t JOIN u ON a = c")}, {Effort::exhaustive, 1});
  EXPECT_TRUE(report.failures.empty());
  EXPECT_GT(count_of(report, Outcome::holds, kConfigurationRelation), 2);
}

TEST_P(Typed, EveryFormIsUnderstoodAndAccepted) {
  const m::TypeSystem& types = dialect.language().types;
  for (const m::Form& form : dialect.forms()) {
    EXPECT_NE(form.result, m::Sort::other) << m::print(form.pattern, m::kNotation);
    if (form.is_unmodelled) continue;
    EXPECT_FALSE(m::any_node(form.pattern, [&](const Node& node) {
      return node.is(Kind::call) && !m::is_deterministic(node, types);
    })) << m::print(form.pattern, m::kNotation);
  }
  // Probing drops what the engine rejects without a word, so a misspelled form would never be generated.
  for (const std::string_view text : types.forms) {
    EXPECT_TRUE(std::ranges::any_of(m::forms_from(text, dialect.language()), [&](const m::Form& form) {
      return std::ranges::count(dialect.forms(), form.pattern, &m::Form::pattern) > 0;
    })) << text;
  }
}

TEST_P(EveryEngine, AnExperimentLeavesTheDatabaseAsItWas) {
  Database database(*engine, kPatientLimits, engine_kind().traits);
  database.replace_set_up({"CREATE TABLE t(a INT PRIMARY KEY)", "INSERT INTO t VALUES (1)"});
  const std::vector<std::string> preparation = {"CREATE TABLE u(b INT)", "INSERT INTO t VALUES (2)"};
  const std::vector<std::string> queries = {"INSERT INTO t VALUES (1)", "SELECT count(*) FROM t"};
  const PreparedResults seen = database.run_and_restore(preparation, queries, {});
  EXPECT_EQ(seen.of_preparation.size(), 2U);
  EXPECT_EQ(seen.of_queries.at(0).status, Status::failed);
  EXPECT_EQ(seen.of_queries.at(1).rows, Rows{{std::int64_t{2}}});
  EXPECT_EQ(database.query(queries[1]).rows, Rows{{std::int64_t{1}}});
  EXPECT_EQ(database.query("SELECT b FROM u").status, Status::rejected);
}

TEST(StatementFilter, ReadsNoWordInAComment) {
  for (const char* statement : {"DROP /* table */ DATABASE d", "ALTER -- table\r SYSTEM RESET ALL",
                                "DROP /* /* */ table */ ROLE r", "/* select */ COPY t TO 'f'"})
    EXPECT_TRUE(targets::sql::postgres_style_refusal(statement)) << statement;
  EXPECT_FALSE(targets::sql::postgres_style_refusal("/* a /* b */ c */ DROP -- database\n TABLE t"));
}

TEST(StatementFilter, LetsCodeRunOnlyWhereTheEngineConfinesIt) {
  for (const char* statement :
       {"DO 'BEGIN END'", "CREATE OR REPLACE FUNCTION f()", "CREATE EXTENSION e", "CALL p()"}) {
    EXPECT_TRUE(targets::sql::postgres_style_refusal(statement)) << statement;
    EXPECT_FALSE(targets::sql::postgres_style_refusal(statement, targets::sql::Code::allowed)) << statement;
  }
}

/// Says whether a statement has a construct in which the engine has bugs of its own.
bool is_prone_to_real_bugs(const Node& statement, const m::Dialect& dialect) {
  const auto is_faulty = [&](std::string_view name) {
    return is_like_mysql(dialect)
               ? std::set<std::string_view>{"row-value",     "window-function", "grouping-sets",
                                            "set-operation", "with-ties",       "distinct"}
                     .contains(name)
               : name == "asof-join";
  };
  // An index lookup rounds such a constant.
  const auto is_fraction = [](const Node& node) {
    return node.is(Kind::literal) && m::mentions(node.text, ".");
  };
  return std::ranges::any_of(m::constructs_in(statement, dialect.language()), is_faulty) ||
         (is_like_mysql(dialect) && statement.is(Kind::select) && m::any_node(statement, is_fraction));
}

TEST_P(Typed, AllRelationsHold) {
  forget_faulty_syntax();
  const auto sound_part = [&](const std::string& text) {
    std::vector<Node> statements = m::parse_script(text, dialect.syntax());
    std::erase_if(statements, [&](const Node& each) { return is_prone_to_real_bugs(each, dialect); });
    return m::print_script(statements, dialect.syntax());
  };
  std::map<std::string_view, int> held;
  for (std::uint64_t seed = 0; seed < (GetParam() == "postgres" ? 100U : 25U); ++seed) {
    mutators::Random random(seed);
    std::string text = m::generate_case(dialect, random);
    if (seed % 3 == 0) text = m::mutate_case(text, {}, dialect, random);
    const Report report = check_on(*engine, dialect, sound_part(text), {Effort::sample, seed});
    for (const Failure& failure : report.failures) {
      // DuckDB reports its internal errors itself, so they are no false alarms. A relation may bring in a row
      // value.
      const auto has_row_value = [&](const Node& statement) {
        return std::ranges::count(m::constructs_in(statement, dialect.language()), "row-value") > 0;
      };
      EXPECT_TRUE(is_like_mysql(dialect)
                      ? std::ranges::any_of(m::parse_script(failure.repro, dialect.syntax()), has_row_value)
                      : GetParam() == "duckdb" && failure.actual.starts_with("INTERNAL Error"))
          << "seed " << seed << "\n"
          << failure.repro;
    }
    for (const Verdict& verdict : report.verdicts)
      held[verdict.relation] += static_cast<int>(verdict.outcome == Outcome::holds);
  }
  // A few generated cases may not reach every relation.
  for (const auto& [name, planted] : typed_bugs(dialect))
    if (const Relation* relation = relation_named(name);
        held[name] == 0 && relation->suits(dialect.language()))
      held[relation->info.name] += static_cast<int>(count_of(
          check_on(*engine, dialect, kSetUp + planted.query, {Effort::exhaustive, 1}, name), Outcome::holds));
  // Mutants of a file have the constructs that the generator writes seldom or never.
  const std::string own = text_of_file("tests/oracles/sql/as-users-write-" +
                                       (is_like_mysql(dialect) ? "mysql" : GetParam()) + ".sql");
  for (std::uint64_t seed = 0; seed < (GetParam() == "postgres" ? 30U : 8U); ++seed) {
    mutators::Random random(seed);
    const std::string mutant = m::mutate_case(
        m::case_from(m::ScriptFile(own, dialect.language()), dialect.syntax(), random), {}, dialect, random);
    const Report report =
        seed == 0 ? check_on(*engine, dialect, own, {.effort = Effort::exhaustive, .variants = 25})
                  : check_on(*engine, dialect, sound_part(mutant), {Effort::sample, seed});
    EXPECT_TRUE(seed > 0 || (!report.refusal && report.unchecked.empty()))
        << report.refusal.value_or("") << (report.unchecked.empty() ? "" : report.unchecked[0].cause);
    for (const Failure& failure : report.failures) ADD_FAILURE() << "seed " << seed << "\n" << failure.repro;
    for (const Verdict& verdict : report.verdicts)
      held[verdict.relation] += static_cast<int>(verdict.outcome == Outcome::holds);
  }
  for (const Relation& relation : relations())
    if (!relation.info.is_opt_in && relation.suits(dialect.language()))
      EXPECT_GT(held[relation.info.name], 0) << relation.info.name;
}

INSTANTIATE_TEST_SUITE_P(Sql, EveryEngine, engines_with({m::TypeModel::affinities, m::TypeModel::sorts}),
                         engine_name);
INSTANTIATE_TEST_SUITE_P(Sql, Typed, engines_with({m::TypeModel::sorts}), engine_name);
INSTANTIATE_TEST_SUITE_P(Sql, LikePostgres, testing::Values("postgres", "duckdb"), engine_name);

class LikeMysql : public EveryEngine {};

TEST_P(LikeMysql, ClausesOfColumnsAndModesRaiseNoAlarm) {
  for (
      const char* script :
      {"CREATE TABLE t(a TEXT CHARACTER SET utf32); INSERT INTO t VALUES ('a'); SELECT hex(a) FROM t",
       "CREATE TABLE t(a TEXT) COLLATE latin1_bin; INSERT INTO t VALUES ('a'); SELECT a = 'A' FROM t",
       "CREATE TABLE t(a INT); SELECT 1; CREATE TEMPORARY TABLE t SELECT 1 AS a, 2; SELECT * FROM t",
       "CREATE TABLE t(a INT(3) ZEROFILL); INSERT INTO t VALUES (1); SELECT concat(a) FROM t",
       R"(SET sql_mode = 'NO_BACKSLASH_ESCAPES'; SELECT 'a\\b'; SELECT 'a\nb'; SELECT concat('a', char(92 USING utf8mb4)))"}) {
    const Report report = check_on(*engine, dialect, script, {Effort::exhaustive, 1});
    EXPECT_GT(count_of(report, Outcome::holds), 0) << script;
    for (const Failure& failure : report.failures) ADD_FAILURE() << failure.repro;
  }
}

INSTANTIATE_TEST_SUITE_P(Sql, LikeMysql, testing::Values("mysql", "mariadb"), engine_name);

class Postgres : public EveryEngine {};

TEST_P(Postgres, ATighterQueryIsNotEstimatedHigher) {
  const std::string text = kSetUp + std::string("SELECT a FROM t WHERE a = 1");
  tests::MisreadingEngine faulty(engine, {"a = 1 AND", "a > 1 OR"});
  const Report wrong = check_on(faulty, dialect, text, {Effort::exhaustive, 1}, "tighter-estimate");
  ASSERT_FALSE(wrong.failures.empty());
  EXPECT_THAT(wrong.failures[0].repro, HasSubstr("-- expect: estimate-at-most"));
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    mutators::Random random(seed);
    for (const Failure& failure : check_on(*engine, dialect, m::generate_case(dialect, random),
                                           {Effort::sample, seed}, "tighter-estimate")
                                      .failures)
      ADD_FAILURE() << failure.repro;
  }
}

TEST_P(Postgres, AnInternalErrorOverTheNamesOfConstraintsIsBadInput) {
  const auto failures_of = [&](const std::string& column) {
    tests::FailingEngine faulty("CREATE TABLE odd", Status::internal_error, engine);
    return check_on(faulty, dialect, "CREATE TABLE odd(" + column + "); SELECT 1", {Effort::sample, 1})
        .failures.size();
  };
  EXPECT_EQ(failures_of("a INT NOT NULL"), 1U);
  EXPECT_EQ(failures_of("a INT CONSTRAINT one NOT NULL CONSTRAINT other NOT NULL"), 0U);
}

TEST_P(Postgres, ThePresentMomentIsNotCompared) {
  const Report report =
      check_on(*engine, dialect, kSetUp + std::string("SELECT CAST('now' AS TIMESTAMP) FROM t"),
               {Effort::exhaustive, 1});
  EXPECT_TRUE(report.failures.empty());
  EXPECT_GT(count_of(report, Outcome::inconclusive), 0);
}

INSTANTIATE_TEST_SUITE_P(Sql, Postgres, testing::Values("postgres"), engine_name);

class Duckdb : public EveryEngine {};

TEST_P(Duckdb, AFindingIsReducedAndBlamedOnAnOptimiser) {
  EngineKind faulty = engine_kind();
  faulty.load = [](const DomainOptions& chosen) {
    Release release = duckdb_kind().load(chosen);
    release.open_engine = [open = release.open_engine](bool in_process) {
      return std::make_unique<tests::MisreadingEngine>(
          open(in_process), tests::Misreading{" BETWEEN ", " NOT BETWEEN ", "'in_clause'"});
    };
    return release;
  };
  const Domain domain = open_domain(faulty, options);
  const Report report = domain.checker->check(
      {"case.sql",
       kSetUp + std::string("SELECT a, c FROM t JOIN u ON a <= c WHERE b BETWEEN 2 AND 3 AND c > 0")},
      {Effort::exhaustive, 1});
  const Failure small = domain.reducer->shrink(report.failures.at(0), {});
  EXPECT_THAT(small.repro, Not(HasSubstr("JOIN")));
  EXPECT_EQ(domain.diagnoser->diagnose(small).blame, "in_clause");
}

TEST_P(Duckdb, ABugOfTheOptimiserThatNeedsOtherRowsIsFound) {
  tests::MisreadingEngine faulty(engine, {"a < 9", "a > 9", "PRAGMA disable_optimizer"});
  // The table of the case has no row that would show the bug.
  const Report report = check_on(faulty, dialect, "CREATE TABLE t(a INT); SELECT a FROM t WHERE a < 9",
                                 {Effort::sample, 1}, "optimizations-off");
  ASSERT_EQ(report.failures.size(), 1U);
  EXPECT_THAT(report.failures[0].repro, HasSubstr("INSERT INTO t"));
}

TEST_P(Duckdb, SeveralOptimisersGoOffInOneSetting) {
  const Variants made = open_domain(engine_kind(), {.release = options.release, .relations = {"forced-plan"}})
                            .checker->variants({"case.sql", kSetUp + std::string("SELECT a FROM t")}, 40, 1);
  std::string all;
  for (const Variant& variant : made.variants) {
    EXPECT_EQ(variant.text.find("SET disabled_optimizers ="),
              variant.text.rfind("SET disabled_optimizers ="));
    all += variant.text;
  }
  EXPECT_THAT(all, testing::ContainsRegex("SET disabled_optimizers = '[a-z_]+,[a-z_]+"));
}

INSTANTIATE_TEST_SUITE_P(Sql, Duckdb, testing::Values("duckdb"), engine_name);

}  // namespace
}  // namespace emifuzz::oracles::sql
