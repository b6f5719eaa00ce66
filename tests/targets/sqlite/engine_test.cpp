#include "targets/sqlite/engine.h"

#include <filesystem>

#include <gmock/gmock.h>

#include "targets/process/sandbox.h"
#include "targets/sql/isolated_engine.h"
#include "targets/unavailable.h"
#include "tests/planted/sqlite/engines.h"

namespace emifuzz::targets::sqlite {
namespace {

using sql::Status;
using testing::HasSubstr;

constexpr sql::Limits kLimits = {.steps = 100'000, .rows = 100, .stall_milliseconds = 500};

sql::Result run_one(sql::Engine& engine, const std::string& command) {
  return engine.run({&command, 1}, kLimits).front();
}

sql::IsolatedEngine isolated(const Library& library) {
  return {[library](std::function<void()> on_progress) {
            return std::make_unique<Engine>(library, std::move(on_progress));
          },
          library.path};
}

TEST(SqliteEngine, GivesValuesWithTheirTypesInEitherProcess) {
  const Library library = Library::load("");
  Engine here(library);
  sql::IsolatedEngine apart = isolated(library);
  const sql::Row row = {sql::Value(), std::int64_t{1}, 1.0, std::string("1\0", 2), sql::Blob{"1"}};
  for (sql::Engine* engine : std::initializer_list<sql::Engine*>{&here, &apart}) {
    EXPECT_TRUE(run_one(*engine, "SELECT NULL, 1, 1.0, '1' || char(0), x'31'").rows ==
                std::vector<sql::Row>(1, row));
  }
}

TEST(SqliteEngine, TellsErrorsApart) {
  Engine engine(Library::load(""));
  EXPECT_EQ(run_one(engine, "SELECT nothing").status, Status::rejected);
  EXPECT_EQ(run_one(engine, "SELECT json('[')").status, Status::failed);
  const std::string endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT ";
  EXPECT_EQ(run_one(engine, endless + "i FROM n").status, Status::gave_up);
  EXPECT_EQ(run_one(engine, endless + "max(i) FROM n").status, Status::gave_up);
}

TEST(SqliteEngine, LetsNoStatementTouchAFile) {
  const process::Sandbox sandbox;
  const std::string file = sandbox.folder() + "/escaped";
  Engine engine(Library::load(""));
  run_one(engine, "CREATE TABLE t(a)");
  for (const std::string& statement :
       {"ATTACH '" + file + "' AS other", "ATTACH 'file:" + file + "?vfs=unix' AS other",
        "VACUUM INTO '" + file + "'", "SELECT load_extension('" + file + "')", ".open " + file}) {
    EXPECT_FALSE(run_one(engine, statement).ok()) << statement;
  }
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST(SqliteEngine, ACrashOrAHangIsAResult) {
  sql::IsolatedEngine engine = isolated(Library::load(tests::kFaultySqlite));
  const sql::Result crash = run_one(engine, "SELECT 'a' NOT GLOB 'b'");
  EXPECT_EQ(crash.status, Status::crashed);
  EXPECT_THAT(crash.message, HasSubstr("SIGSEGV in sqlite3_step"));
  EXPECT_EQ(run_one(engine, "SELECT 'spin'").status, Status::hung);
  EXPECT_TRUE(run_one(engine, "SELECT 1").ok());
}

TEST(SqliteLibrary, NamesWhatItCannotLoad) {
  EXPECT_THAT([] { Library::load("no-such-library.so"); },
              testing::ThrowsMessage<Unavailable>(HasSubstr("no-such-library.so")));
}

}  // namespace
}  // namespace emifuzz::targets::sqlite
