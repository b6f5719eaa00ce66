#include <filesystem>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/check/judge.h"
#include "oracles/sql/reduce/reducer.h"
#include "oracles/sql/systems.h"
#include "targets/process/sandbox.h"
#include "targets/process/words.h"
#include "targets/sql/isolated_engine.h"
#include "tests/oracles/sql/bench.h"
#include "tests/planted/sqlite/engines.h"

namespace emifuzz::oracles::sql {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The planted library loses a row here.
constexpr const char* kBuriedBug = R"(
  CREATE TABLE person(id INTEGER PRIMARY KEY, name TEXT NOT NULL, born INT);
  CREATE TABLE pet(owner INT, species TEXT COLLATE NOCASE);
  CREATE INDEX by_owner ON pet(owner DESC);
  INSERT INTO person VALUES (1, 'p', 1950), (2, 'q', 1980), (3, 'r', 2010);
  INSERT INTO pet VALUES (1, 'cat'), (2, 'dog'), (2, 'eel');
  CREATE VIEW owners AS SELECT name, born, species FROM person JOIN pet ON owner = id;
  SELECT name, upper(species) FROM owners WHERE born BETWEEN 1940 AND 1990 AND length(name) < 5;
)";

Domain open_faulty() { return system_of(sqlite_kind()).open({.release = tests::kFaultySqlite}); }
Domain open_correct() { return system_of(sqlite_kind()).open({}); }
Report check(const Domain& domain, std::string text, Effort effort = Effort::exhaustive) {
  return domain.checker->check({"case.sql", std::move(text)}, {effort, 1});
}

BugReport reduced(const std::string& text) {
  const Domain domain = open_faulty();
  const Failure failure = domain.reducer->shrink(check(domain, text).failures.at(0), {});
  return {failure, domain.diagnoser->diagnose(failure), domain.target};
}

std::string exported(BugReport bug, std::string_view format) {
  bug.target.name = "sqlite";
  for (const ExportFormat& known : system_of(sqlite_kind()).exports) {
    if (known.name == format) return known.render(bug);
  }
  throw std::logic_error("no such format");
}

TEST(SqliteDomain, ReducesToAScriptThatFailsOnlyWithTheBug) {
  const Failure failure = reduced(kBuriedBug).failure;
  EXPECT_THAT(failure.repro, HasSubstr(" BETWEEN "));
  EXPECT_THAT(failure.repro, Not(HasSubstr("CREATE")));
  EXPECT_EQ(check(open_faulty(), failure.repro, Effort::as_written).failures.size(), 1U);
  EXPECT_EQ(count_of(check(open_correct(), failure.repro, Effort::as_written), Outcome::holds), 1);
}

TEST(SqliteDomain, AnInterruptedReductionStillFails) {
  const Domain domain = open_faulty();
  const Failure failure = check(domain, kBuriedBug).failures.at(0);
  int steps = 0;
  // The first few only restate it under a plainer relation.
  const Failure partial = domain.reducer->shrink(
      failure, {.should_stop = [&] { return steps >= 7; }, .on_progress = [&](const Failure&) { ++steps; }});
  EXPECT_LT(partial.source.size(), failure.source.size());
  EXPECT_GT(partial.source.size(), domain.reducer->shrink(failure, {}).source.size());
  EXPECT_EQ(check(domain, partial.repro, Effort::as_written).failures.size(), 1U);
}

TEST(SqliteDomain, AnInterruptedReductionKeepsNoStatementThatTheEngineRefuses) {
  const Domain domain = open_faulty();
  Failure failure = check(domain, kBuriedBug).failures.at(0);
  failure.source.insert(0, "INSERT INTO nowhere VALUES (1);\n");
  const Failure partial = domain.reducer->shrink(failure, {.should_stop = [] { return true; }});
  EXPECT_THAT(partial.repro, testing::AllOf(HasSubstr("INSERT INTO pet"), Not(HasSubstr("nowhere"))));
  EXPECT_EQ(check(domain, partial.repro, Effort::as_written).failures.size(), 1U);
}

TEST(SqlReducer, AFailureThatNeedsWordsWhichTreesDropLosesItsOtherStatements) {
  tests::FailingEngine faulty("CONSTRAINT odd", Status::internal_error);
  const m::Dialect dialect = probe_dialect(*tests::system_sqlite(), sqlite_kind().traits);
  const Report report =
      check_on(faulty, dialect, "CREATE TABLE idle(a); CREATE TABLE t(a CONSTRAINT odd NOT NULL); SELECT 1",
               {Effort::sample, 1});
  ASSERT_THAT(report.failures.at(0).repro, HasSubstr("idle"));
  Database database(faulty, kPatientLimits, sqlite_kind().traits);
  EXPECT_THAT(reduce(report.failures[0], database, dialect, {}).repro,
              testing::AllOf(HasSubstr("CONSTRAINT odd"), Not(HasSubstr("idle"))));
}

TEST(SqliteDomain, ACrashBreaksTheRelationRuns) {
  const std::string text =
      "CREATE TABLE t(a); INSERT INTO t VALUES (1); SELECT a, 2 FROM t WHERE a > 0 AND a NOT GLOB 'x*';";
  const BugReport bug = reduced(text);
  EXPECT_EQ(bug.failure.kind, FailureKind::crash);
  EXPECT_EQ(bug.failure.relation, kRuns);
  EXPECT_THAT(bug.failure.repro, Not(HasSubstr("CREATE")));
  EXPECT_THAT(bug.diagnosis.title, HasSubstr("SIGSEGV"));
  EXPECT_TRUE(check(open_correct(), text).failures.empty());
}

TEST(SqliteDomain, TheSameSeedGivesTheSameCasesAndVerdicts) {
  const auto history = [] {
    const Domain domain = system_of(sqlite_kind()).open({.in_process = true});
    mutators::Random random(7);
    std::string all;
    std::string text = domain.generator->generate(random);
    for (int count = 0; count < 10; ++count) {
      for (const Verdict& verdict : check(domain, text, Effort::sample).verdicts)
        all.append(verdict.relation).append(verdict.reason);
      all += text = domain.generator->mutate(text, random);
    }
    return all;
  };
  EXPECT_EQ(history(), history());
}

TEST(SqliteDomain, MostGeneratedStatementsAreValidAndGuideTheSearch) {
  const Domain domain = system_of(sqlite_kind()).open({.in_process = true});
  mutators::Random random(1);
  std::map<std::string, std::uint64_t> total;
  for (int count = 0; count < 100; ++count) {
    const Report report = check(domain, domain.generator->generate(random), Effort::sample);
    EXPECT_FALSE(report.features.empty());
    for (const auto& [name, tally] : report.counters) total[name] += tally;
  }
  EXPECT_LT(total["statements.failed"] * 20, total["statements"]);
  EXPECT_LT(total["source-queries.empty"] * 10, total["source-queries"] * 6);
}

TEST(SqliteDomain, RefusesBadInputWithItsCause) {
  const Domain domain = open_correct();
  const auto refusal = [&](std::string text) {
    return check(domain, std::move(text)).refusal.value_or("accepted");
  };
  EXPECT_THAT(refusal("CREATE TABLE t(a);\n\nSELECT b FROM t;"), HasSubstr("case.sql:3: no such column: b"));
  EXPECT_THAT(refusal("SELECT 1;\nSELEC 2;"), HasSubstr("case.sql:2: near \"SELEC\""));
  EXPECT_THAT(refusal("-- nothing\n"), HasSubstr("no SQL statement"));
  EXPECT_THAT(refusal(std::string("SELECT 1;\n\0", 11)), HasSubstr("case.sql:2: a zero byte"));
  EXPECT_THAT(refusal("SELECT " + std::string(5000, '(') + "1" + std::string(5000, ')')),
              HasSubstr("levels deep"));
  EXPECT_THAT(refusal("-- expect: alike\n-- source\nSELECT 1;"), HasSubstr("case.sql:1: \"alike\""));
  EXPECT_EQ(refusal("CREATE TABLE t(a); ALTER TABLE t RENAME TO u; SELECT a FROM u;"), "accepted");
}

TEST(SqliteDomain, ViewsThatDoubleTheirReadsCostLittle) {
  std::string text = "CREATE TABLE v0(a);";
  for (int level = 1; level <= 40; ++level)
    text += fmt::format("CREATE VIEW v{0} AS SELECT x.a FROM v{1} AS x, v{1} AS y;", level, level - 1);
  EXPECT_GT(count_of(check(open_correct(), text + "SELECT a FROM v0"), Outcome::holds), 0);
}

TEST(SqlJudge, AHangIsAFindingOnlyOnShortValues) {
  const auto library = targets::sqlite::Library::load(tests::kFaultySqlite);
  const auto engine = targets::sql::open_engine(
      [&](std::function<void()> on_progress) {
        return std::make_unique<targets::sqlite::Engine>(library, std::move(on_progress));
      },
      library.path, /*in_process=*/false);
  Database database(*engine, {.steps = 1000, .rows = 10, .stall_milliseconds = 300}, sqlite_kind().traits);
  const m::Dialect dialect = system_dialect();
  const auto outcome_of = [&](const char* sql) {
    return judge(m::parse_statement(sql, database.syntax()).tree, {std::string(kRuns)}, database, dialect)
        .seen.outcome;
  };
  EXPECT_EQ(outcome_of("SELECT 'spin'"), Outcome::crashed);
  EXPECT_EQ(outcome_of("SELECT instr(hex(zeroblob(4000000)), hex(zeroblob(2000000)) || 'x')"),
            Outcome::inconclusive);
}

struct StatedRelation {
  std::string expect;
  std::string holds;
  std::string breaks;
};

/// Follow-ups of "VALUES (1), (2), (2)".
std::vector<StatedRelation> stated_relations() {
  return {{"equal", "(2), (1), (2)", "(1), (2), (2.0)"},
          {"same-set", "(2), (1)", "(2)"},
          {"same-order", "(1), (2), (2)", "(2), (1), (2)"},
          {"reversed", "(2), (2), (1)", "(1), (2), (2)"},
          {"subset", "(2), (2)", "(1), (1)"},
          {"superset", "(2), (3), (2), (1)", "(1), (2), (3)"},
          {"disjoint", "('1')", "(3), (2)"},
          {"same-count", "(0), (0), (0)", "(1), (2)"},
          {"count", "(3)", "(2)"}};
}

std::string stating(const std::string& expect, const std::string& rows) {
  return "-- expect: " + expect + "\n-- source\nVALUES (1), (2), (2);\n-- follow-up\nVALUES " + rows + ";\n";
}

int run_script_file(const std::string& script, const std::string& case_text = "",
                    std::vector<std::string> environment = {}) {
  targets::process::Sandbox sandbox;
  sandbox.write("script", script);
  sandbox.write("repro.sql", case_text);
  return sandbox
      .run({.arguments = {targets::process::find_program("bash").value(), "script"},
            .limits = {.memory_bytes = 0},
            .environment = std::move(environment)})
      .code;
}

TEST(SqlScript, EachExpectationMeansTheSameToUsAndToTheExportedShellTest) {
  const Domain domain = open_correct();
  for (const auto& [expect, holds, breaks] : stated_relations()) {
    EXPECT_EQ(count_of(check(domain, stating(expect, holds)), Outcome::holds), 1) << expect;
    EXPECT_EQ(count_of(check(domain, stating(expect, breaks)), Outcome::violated), 1) << expect;
    EXPECT_EQ(run_script_file(exported({{.repro = stating(expect, holds)}}, "shell")), 0) << expect;
    EXPECT_EQ(run_script_file(exported({{.repro = stating(expect, breaks)}}, "shell")), 1) << expect;
  }
}

TEST(SqlExports, TheShellTestKeepsTextAsText) {
  const std::string rows = "(2), (2), (length('\nSQL\nexit 9 $(exit 9) `exit 9`') > 0)";
  EXPECT_EQ(run_script_file(exported({{.repro = stating("equal", rows)}, {.title = "a\nexit 9"}}, "shell")),
            0);
}

TEST(SqlExports, TheInterestingnessTestNeedsTheBug) {
  const BugReport bug = reduced(kBuriedBug);
  const std::string script = exported(bug, "cvise");
  const std::string program = "EMIFUZZ=" + std::filesystem::absolute(EMIFUZZ_BUILD_DIR "/emifuzz").string();
  EXPECT_EQ(run_script_file(script, bug.failure.repro, {program}), 0);
  EXPECT_EQ(
      run_script_file(script, bug.failure.repro, {program, "RELEASE=" + open_correct().target.location}), 1);
  EXPECT_EQ(run_script_file(script, stating("equal", "(9)"), {program}), 1);
}

TEST(SqlExports, TheReportHasWhatAMaintainerAsksFor) {
  const BugReport bug = reduced(kBuriedBug);
  EXPECT_THAT(exported(bug, "markdown"),
              testing::AllOf(HasSubstr(bug.target.build), HasSubstr("$ sqlite3 "), HasSubstr(" BETWEEN "),
                             HasSubstr("## Expected result"), HasSubstr("THREADSAFE=")));
}

TEST(SqlExports, SqllogictestStatesRowsOrLabelsOrRefuses) {
  const auto file_for = [](const std::string& header, const std::string& between, const std::string& rows) {
    return exported(
        {{.repro =
              header +
              "\n-- set-up\nCREATE TABLE t(a, b);\n-- source\nSELECT * FROM t;\n-- returned: (1, 'x')\n" +
              between + "-- follow-up\nSELECT a, b FROM t;\n-- returned: " + rows + "\n"}},
        "sqllogictest");
  };
  EXPECT_THAT(file_for("-- expect: equal\n-- relation: optimizations-off",
                       "-- set-up\n.testctrl optimizations 0xffffffff\n", "(NULL, '') (-2, 'a''b')"),
              testing::EndsWith("statement ok\nCREATE TABLE t(a, b)\n\nquery TT rowsort\nSELECT * FROM "
                                "t\n----\n-2\na'b\nNULL\n(empty)\n"));
  EXPECT_THAT(file_for("-- expect: equal", "", "no rows"),
              testing::EndsWith("query TT rowsort same-rows\nSELECT * FROM t\n----\n\nquery TT rowsort "
                                "same-rows\nSELECT a, b FROM t\n----\n"));
  EXPECT_THROW(file_for("-- expect: equal", "", "('1', 'x')"), std::invalid_argument);
  EXPECT_THROW(file_for("-- expect: subset", "", "(2, 'x')"), std::invalid_argument);
}

}  // namespace
}  // namespace emifuzz::oracles::sql
