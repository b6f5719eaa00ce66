// PostgreSQL and DuckDB, as a user meets them.

#include "tests/planted/sqlite/engines.h"

#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>

#include "targets/postgres/private_server.h"
#include "tests/fuzzer/session.h"
#include "tests/planted/releases.h"

namespace emifuzz::tests {
namespace {

namespace fs = std::filesystem;
namespace pg = targets::postgres;
using testing::HasSubstr;
using testing::Not;

class Engines : public Session {
 protected:
  Engines() : Session("emifuzz") {}

  const std::string planted = " --bindir " + fs::absolute("tests/planted/postgres").string();
};

TEST_F(Engines, ACampaignOnPostgresOutlivesACrashAndFindsAPlannersMistake) {
  home.write("seeds/crash.sql",
             "CREATE TABLE t(a INT); INSERT INTO t VALUES (8); SELECT crash(a), 2 FROM t WHERE a > 0;");
  const Result run = emifuzz("run postgres --jobs 1 --seed 1 --runs 60 --corpus seeds --json" + planted);
  ASSERT_EQ(run.status, 1) << run;
  EXPECT_GT(run.number(".checks"), 1000);
  EXPECT_GT(run.number(".cpu_seconds"), run.number(".target_cpu_seconds"));
  emifuzz("reduce emifuzz-out");

  const Result found = emifuzz("findings --json");
  const auto first_of = [&](const std::string& kind) {
    return found.json("first(.groups[].findings[] | select(.kind == \"" + kind + "\")).path");
  };
  EXPECT_THAT(emifuzz("show " + first_of("crash")).out, HasSubstr("terminated by signal 11"));
  const std::string wrong = first_of("wrong-result");
  EXPECT_EQ(emifuzz("replay " + wrong).status, 1);
  EXPECT_EQ(emifuzz("replay " + wrong + " --bindir " + pg::find_bindir("")).status, 0);
  EXPECT_THAT(emifuzz("export " + wrong).out, HasSubstr("# PostgreSQL "));
}

TEST_F(Engines, OnARunningServerOnlyAScratchDatabaseIsUsedAndNoPasswordIsKept) {
  const pg::PrivateServer server(fs::absolute("tests/planted/postgres"));
  pg::Connection owner(server.address("postgres"));
  owner.execute("CREATE TABLE t0(precious INT)");
  owner.execute("INSERT INTO t0 VALUES (42)");
  const std::string dsn = " --dsn \"" + server.address("postgres").dsn + " password=hunter2\"";

  const Result run = emifuzz("run postgres --jobs 1 --seed 1 --time 4s" + dsn);
  EXPECT_LE(run.status, 1) << run;
  emifuzz("report");
  EXPECT_THAT(run.out + run.err, Not(HasSubstr("hunter2")));
  EXPECT_EQ(shell("grep -r hunter2 .").status, 1);
  EXPECT_EQ(owner.ask("SELECT count(*)::text FROM pg_database"), "3");
  EXPECT_EQ(owner.ask("SELECT string_agg(precious::text, '') FROM t0"), "42");

  home.write("drop.sql", "DROP DATABASE template1; SELECT 1;");
  EXPECT_THAT(emifuzz("check postgres drop.sql" + dsn).out, HasSubstr("statements skipped"));
  home.write("role.sql", "CREATE ROLE other; SELECT 1;");
  EXPECT_THAT(emifuzz("check postgres role.sql" + dsn).err,
              HasSubstr("role.sql:1: emifuzz runs no statement about files, roles"));
  EXPECT_EQ(owner.ask("SELECT count(*)::text FROM pg_database"), "3");
}

TEST_F(Engines, ARunningServerIsNotItsOwnBaseline) {
  const pg::PrivateServer server(fs::absolute("tests/planted/postgres"));
  home.write("case.sql",
             "CREATE TABLE t(a INT); INSERT INTO t VALUES (1), (2); SELECT a FROM t WHERE a < 2;");
  ASSERT_EQ(emifuzz("reduce case.sql --target postgres --to old" + planted).status, 1);
  const Result smoke = emifuzz("smoke postgres --regressions old --runs 1 --jobs 1 --json --dsn \"" +
                               server.address("postgres").dsn + "\" --baseline " + pg::find_bindir(""));
  EXPECT_EQ(smoke.status, 1) << smoke;
}

TEST(PostgresSession, IsOnlyLostWhenAnotherOneCrashes) {
  const pg::PrivateServer server(fs::absolute("tests/planted/postgres"));
  pg::Connection bystander(server.address("postgres"));
  pg::Connection culprit(server.address("postgres"));
  const int process = std::stoi(culprit.ask("SELECT pg_backend_pid()::text"));
  kill(process, SIGKILL);
  EXPECT_EQ(bystander.execute("SELECT pg_sleep(600)").status, targets::sql::Status::lost);
}

TEST_F(Engines, AFolderOfFindingsIsReplayedOnTheEngineWhoseLibraryIsNamed) {
  if (!fs::exists(kDuckdb)) GTEST_SKIP() << "no DuckDB";
  const std::string replay = "replay " + fs::absolute("corpus/regressions").string() + " --json --lib ";
  const std::string targets = "[.results[].target.name] | unique";
  EXPECT_EQ(emifuzz(replay + fs::absolute(kDuckdb).string()).json(targets), R"(["duckdb"])");
  EXPECT_EQ(emifuzz(replay + fs::absolute(kFaultySqlite).string()).json(targets), R"(["sqlite"])");
  const std::string complaints = emifuzz(replay + "missing.so").err;
  EXPECT_THAT(complaints, HasSubstr("cannot load the SQLite library"));
  EXPECT_EQ(complaints.find("cannot load the SQLite"), complaints.rfind("cannot load the SQLite"));
}

TEST_F(Engines, ABadDsnIsRefusedWithoutItsPassword) {
  const std::string nowhere = home.path().string();
  for (const std::string& dsn :
       {"host=" + nowhere + " password=hunter2", "host=" + nowhere + " password=hunter2 nonsense",
        "postgresql://me:hun@ter2@/db?host=" + nowhere + "&x", std::string("postgresql://me:hunter2/x@[/db"),
        "host=" + nowhere + ";password=hunter2", "host=" + nowhere + " user= password=hunter2"}) {
    const Result result = emifuzz("run postgres --dsn '" + dsn + "'");
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_THAT(result.out + result.err, Not(HasSubstr("ter2")));
  }
  for (const char* slip :
       {"show g1 --dsn postgresql://me:hunter2@/db", "run postgres --dns=postgresql://me:hunter2@/db",
        "run --dsn dbname=x password=hunter2"})
    EXPECT_THAT(emifuzz(slip).err,
                testing::AllOf(testing::AnyOf(HasSubstr("***"), HasSubstr("unknown option")),
                               Not(HasSubstr("ter2"))));
  EXPECT_THAT(emifuzz("run sqlite --bindir .").err,
              HasSubstr("--bindir does not apply to sqlite; name its release with --lib"));
  EXPECT_THAT(emifuzz("run sqlite --dsn dbname=x").err, HasSubstr("--dsn does not apply to sqlite"));
  EXPECT_THAT(emifuzz("run postgres --bindir .").err, HasSubstr("is not a folder with initdb and postgres"));
}

TEST_F(Engines, AnExportedScriptTellsAFaultyPostgresFromASoundOne) {
  home.write("case.sql",
             "CREATE TABLE t(a INT); INSERT INTO t VALUES (1), (2); SELECT a FROM t WHERE a < 2;");
  const std::string finding =
      emifuzz("reduce case.sql --target postgres --json" + planted).json(".findings[0].path");
  ASSERT_EQ(shell("emifuzz export " + finding + " --format shell >repro.sh").status, 0);
  for (const auto& [bindir, status] :
       {std::pair(fs::absolute("tests/planted/postgres").string(), 1), {pg::find_bindir(""), 0}}) {
    const pg::PrivateServer server(bindir);
    const std::string dsn = server.address("postgres").dsn;
    const Result result =
        shell("PGHOST=" + dsn.substr(5, dsn.find(' ') - 5) + " PGUSER=postgres bash repro.sh");
    EXPECT_EQ(result.status, status) << result;
  }
}

TEST_F(Engines, ACampaignRunsOnDuckdb) {
  if (!fs::exists(kDuckdb)) GTEST_SKIP() << "no DuckDB";
  const Result run =
      emifuzz("run duckdb --jobs 1 --seed 1 --runs 12 --json --lib " + fs::absolute(kDuckdb).string());
  EXPECT_LE(run.status, 1) << run;
  EXPECT_GT(run.number(".checks"), 300);
  EXPECT_THAT(emifuzz("run duckdb --lib libm.so.6").err, HasSubstr("is not DuckDB"));
}

}  // namespace
}  // namespace emifuzz::tests
