#include "targets/duckdb/engine.h"

#include <filesystem>

#include <gtest/gtest.h>

#include "targets/sql/isolated_engine.h"
#include "tests/planted/releases.h"

namespace emifuzz::targets::duckdb {
namespace {

class DuckdbEngine : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(tests::kDuckdb)) GTEST_SKIP() << "no DuckDB";
    engine_ = std::make_unique<Engine>(Library::load(tests::kDuckdb));
  }

  sql::Result run(const std::string& query, std::size_t most_rows = 10'000) {
    return engine_->execute({&query, 1}, {.steps = UINT64_MAX, .rows = most_rows}).front();
  }

  sql::Row row_of(const std::string& query) {
    const sql::Result result = run(query);
    EXPECT_EQ(result.rows.size(), 1U) << query << ": " << result.message;
    return result.rows.at(0);
  }

  void reset() { engine_->reset(); }

 private:
  std::unique_ptr<Engine> engine_;
};

TEST_F(DuckdbEngine, AStatementThatSleepsIsEndedAndIsNoFault) {
  const auto factory = [](std::function<void()> on_progress) {
    return std::make_unique<Engine>(Library::load(tests::kDuckdb), std::move(on_progress));
  };
  const std::string sleep = "SELECT sleep_ms(60000)";
  const sql::Status status = sql::open_engine(factory, tests::kDuckdb, /*in_process=*/false)
                                 ->execute({&sleep, 1}, {})
                                 .front()
                                 .status;
  EXPECT_TRUE(status == sql::Status::gave_up || status == sql::Status::lost);
}

TEST_F(DuckdbEngine, AResetLeavesNothingThoughItKeepsTheInstance) {
  const std::string state =
      "SELECT (SELECT count(*) FROM duckdb_tables()), (SELECT count(*) FROM duckdb_databases()), "
      "current_database(), "
      "current_setting('disabled_optimizers'), current_setting('threads'), (SELECT count(*) FROM "
      "duckdb_functions() WHERE NOT internal)";
  const sql::Row fresh = row_of(state);
  for (const char* change : {"CREATE TABLE t(a INT)", "CREATE TEMP TABLE t(a INT)",
                             "SET disabled_optimizers = 'top_n'", "set disabled_optimizers to 'top_n'",
                             "SET threads = 2", "ATTACH ':memory:' AS other", "CREATE MACRO m() AS 1"}) {
    ASSERT_TRUE(run(change).ok()) << change;
    EXPECT_NE(row_of(state), fresh) << change;
    reset();
    EXPECT_EQ(row_of(state), fresh) << change;
  }
}

TEST_F(DuckdbEngine, TextGoesOnAfterAZeroByte) {
  EXPECT_EQ(row_of("SELECT 'a' || chr(0) || 'b', 'more than twelve' || chr(0) || 'c', ''"),
            (sql::Row{std::string("a\0b", 3), std::string("more than twelve\0c", 18), ""}));
}

TEST_F(DuckdbEngine, ANumberIsTheSameInEveryTypeThatHoldsIt) {
  for (const std::string type : {"TINYINT", "SMALLINT", "INT", "BIGINT", "HUGEINT", "DECIMAL(4,1)",
                                 "DECIMAL(9,0)", "DECIMAL(18,6)", "DECIMAL(38,20)"})
    EXPECT_EQ(row_of("SELECT CAST(-100 AS " + type + ")"), sql::Row{std::int64_t{-100}}) << type;
  for (const std::string type : {"UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT", "UHUGEINT"})
    EXPECT_EQ(row_of("SELECT CAST(200 AS " + type + ")"), sql::Row{std::int64_t{200}}) << type;
  EXPECT_EQ(row_of("SELECT -0.05::DECIMAL(3,3), 0::DECIMAL(5,2), 0.1::FLOAT, 0.1::DOUBLE, 'nan'::FLOAT, "
                   "'nan'::DOUBLE, true, NULL"),
            (sql::Row{-0.05, std::int64_t{0}, 0.1, 0.1, "NaN", "NaN", std::int64_t{1}, {}}));
}

TEST_F(DuckdbEngine, OtherValuesReadAsDuckdbPrintsThem) {
  for (const std::string value : {"DATE '2020-02-29'",
                                  "DATE '0001-01-01' - 1",
                                  "DATE '123456-01-01'",
                                  "DATE '-infinity'",
                                  "TIME '01:02:00'",
                                  "TIME '23:59:59.012'",
                                  "TIMESTAMP '1969-12-31 23:59:59.5'",
                                  "TIMESTAMP 'infinity'",
                                  "INTERVAL '14 months 2 days 100 hours'",
                                  "-INTERVAL '2 years 3 days 0.5 seconds'",
                                  "INTERVAL 1 DAY",
                                  "INTERVAL 0 DAY",
                                  R"('a\x00\xFF\x5C'::BLOB)",
                                  "-(1::HUGEINT << 100)",
                                  "18446744073709551615::UBIGINT",
                                  "-12345678901234567890.125",
                                  "'b'::ENUM('a', 'b')",
                                  "'0011010101'::BIT",
                                  "'f0000000-0000-0000-0000-00000000000a'::UUID",
                                  "TIMESTAMP_S '1960-01-02 03:04:05'",
                                  "TIMESTAMP_MS '2020-01-02 03:04:05.678'",
                                  "[[1, NULL], [], NULL]",
                                  "[1, 2]::INT[2]",
                                  "12345678901234567890123::VARINT"}) {
    const sql::Row row = row_of("SELECT v, CAST(v AS TEXT) FROM (SELECT " + value + " AS v)");
    EXPECT_EQ(row.at(0), row.at(1)) << value;
  }
}

TEST_F(DuckdbEngine, NestedValuesThatDifferReadDifferently) {
  EXPECT_EQ(
      row_of("SELECT {'a': 1.50, 'b': ['x, y']}, MAP {'k': NULL}, union_value(n := 2)::UNION(s TEXT, n INT)"),
      (sql::Row{R"({1.5, ["x, y"]})", R"([{"k", NULL}])", "{1, NULL, 2}"}));
  for (const std::string pair : {"['x, y'], ['x', 'y']", "['NULL'], [NULL]",
                                 "TIMESTAMP_NS '2020-01-01 00:00:00.000000001', TIMESTAMP_NS '2020-01-01'",
                                 "TIMETZ '01:00:00+01', TIMETZ '01:00:00-01'"}) {
    const sql::Row row = row_of("SELECT " + pair);
    EXPECT_NE(row.at(0), row.at(1)) << pair;
  }
}

TEST_F(DuckdbEngine, ReadsEveryChunkAndItsNulls) {
  const std::string query = "SELECT CASE WHEN i % 7 > 0 THEN i END, 5 FROM range(5000) AS r(i) ORDER BY i";
  std::vector<sql::Row> rows;
  for (std::int64_t each = 0; each < 5000; ++each)
    rows.push_back({each % 7 > 0 ? sql::Value(each) : sql::Value(), std::int64_t{5}});
  EXPECT_EQ(run(query, 5000).rows, rows);
  EXPECT_EQ(run(query, 4999).status, sql::Status::gave_up);
  EXPECT_EQ(run("SELECT repeat('a', 1000000) FROM range(20)", 5000).status, sql::Status::gave_up);
}

TEST_F(DuckdbEngine, StartsNoThread) {
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const auto before = threads();
  EXPECT_EQ(row_of("SELECT count(*) FROM range(100000)"), sql::Row{std::int64_t{100'000}});
  EXPECT_EQ(threads(), before);
}

}  // namespace
}  // namespace emifuzz::targets::duckdb
