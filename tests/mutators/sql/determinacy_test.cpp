#include <algorithm>

#include <gtest/gtest.h>

#include "mutators/sql/determinacy/obligations.h"
#include "tests/mutators/sql/languages.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::string_view kDeterminacySchema = R"(
  CREATE TABLE t(a INT, b TEXT, r FLOAT8);
  CREATE TABLE u(a INT, n TEXT COLLATE NOCASE);
  CREATE VIEW plain AS SELECT a FROM t;
  CREATE VIEW limited AS SELECT a FROM t LIMIT 1;
  CREATE VIEW shuffled AS SELECT random() AS a;)";

std::vector<Obligation> obligations_for(std::string_view sql, bool ordered = false,
                                        const Language& language = sqlite()) {
  const Node query = parse_statement(sql, language.syntax).tree;
  if (!query.is(Kind::select)) throw std::invalid_argument("not a query: " + std::string(sql));
  const Catalog catalog = catalog_of(kDeterminacySchema, language);
  return obligations_of(Analysis(query, catalog), ordered);
}

TEST(SqlDeterminacy, TheseHaveOneAnswerOnAnyData) {
  for (const char* sql : {
           "SELECT a, b FROM t WHERE a > 1",
           "SELECT a FROM t ORDER BY b",
           "SELECT a FROM t LIMIT -1 OFFSET 0",
           "SELECT a FROM t UNION ALL SELECT a FROM u",
           "SELECT count(*), count(DISTINCT b) FROM t",
           "SELECT DISTINCT count(*) FROM t",
           "SELECT (SELECT count(*) FROM u) FROM t",
           "SELECT a FROM t WHERE a IN (SELECT a FROM u) OR EXISTS (SELECT 1 FROM u)",
           "SELECT rank() OVER (ORDER BY a), count(*) OVER (ORDER BY a) FROM t",
           "SELECT count(*) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM t",
           "SELECT min(a, r), date('2020-01-01'), pow(r, 2) FROM t",
           "SELECT 1 LIMIT 1",
           "SELECT a FROM plain",
       }) {
    EXPECT_TRUE(obligations_for(sql).empty()) << sql;
  }
}

TEST(SqlDeterminacy, TheseHaveOneAnswerIfAProbeOfTheDataSaysSo) {
  using enum Obligation::Demand;
  struct Case {
    const char* sql;
    Obligation::Demand demand;
    const char* probe;
    std::vector<std::size_t> keys;
  };
  for (const Case& expected : std::vector<Case>{
           {"SELECT a FROM t LIMIT 1", keys_decide, "SELECT a FROM t", {}},
           {"SELECT a FROM t LIMIT -1 OFFSET 1", keys_decide, "SELECT a FROM t", {}},
           {"SELECT a, b FROM t ORDER BY 2 LIMIT 1", keys_decide, "SELECT a, b FROM t", {1}},
           {"SELECT a FROM t ORDER BY b LIMIT 1", keys_decide, "SELECT a, b FROM t", {1}},
           {"SELECT a FROM limited", keys_decide, "SELECT a FROM t", {}},
           {"SELECT DISTINCT a, b FROM t", keys_decide, "SELECT a, b FROM t", {0, 1}},
           {"SELECT a FROM t UNION SELECT a FROM u",
            keys_decide,
            "SELECT a FROM t UNION ALL SELECT a FROM u",
            {0}},
           {"SELECT b FROM t GROUP BY a", keys_decide, "SELECT b, a FROM t", {1}},
           {"SELECT max(b) FROM t", keys_decide, "SELECT 0, b FROM t", {1}},
           {"SELECT sum(r) FROM t", exact_sum, "SELECT CAST(r AS FLOAT8) FROM t", {}},
           {"SELECT group_concat(b) FROM t", keys_decide, "SELECT b FROM t", {}},
           {"SELECT group_concat(b ORDER BY a) FROM t", keys_decide, "SELECT b, a FROM t", {1}},
           {"SELECT row_number() OVER (ORDER BY a) FROM t", keys_unique, "SELECT 0, a FROM t", {1}},
           {"SELECT lag(b) OVER w FROM t WINDOW w AS (ORDER BY a)", keys_unique, "SELECT 0, a FROM t", {1}},
           {"SELECT count(*) OVER (ORDER BY a ROWS 1 PRECEDING) FROM t",
            keys_unique,
            "SELECT 0, a FROM t",
            {1}},
           {"SELECT (SELECT n FROM u WHERE u.a = t.a AND n > '') FROM t",
            keys_decide,
            "SELECT n, u.a FROM u WHERE 1 AND n > ''",
            {1}},
           {"SELECT (SELECT a FROM u WHERE u.n = t.a) FROM t", keys_decide, "SELECT a FROM u WHERE 1", {}},
           {"SELECT a FROM t WHERE pow(r, -1) < 0", no_real_zero, "SELECT r FROM t", {}},
           {"SELECT julianday(a) FROM u",
            no_rows,
            "SELECT 1 FROM u WHERE lower(trim(CAST(a AS TEXT))) IN ('now', 'subsec', 'subsecond') OR "
            "lower(trim(CAST(n AS TEXT))) IN ('now', 'subsec', 'subsecond')",
            {}},
           {"WITH c AS (SELECT a FROM t) SELECT a FROM c LIMIT 1",
            keys_decide,
            "WITH RECURSIVE c AS (SELECT a FROM t) SELECT a FROM c",
            {}},
           {R"(SELECT DISTINCT a AS "x y" FROM t)", keys_decide, "SELECT a AS `x y` FROM t", {0}},
       }) {
    SCOPED_TRACE(expected.sql);
    const std::vector<Obligation> found = obligations_for(expected.sql);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].demand, expected.demand);
    EXPECT_EQ(found[0].probe, expected.probe);
    std::vector<std::size_t> keys;
    for (const Obligation::Key& key : found[0].keys) keys.push_back(key.column);
    EXPECT_EQ(keys, expected.keys);
  }
}

TEST(SqlDeterminacy, TheseMayHaveSeveralAnswersWhateverTheData) {
  for (const auto& [sql, reason] : std::vector<std::pair<const char*, const char*>>{
           {"SELECT random()", "does not model"},
           {"SELECT date('now')", "from call to call"},
           {"SELECT strftime('%s')", "from call to call"},
           {"SELECT CURRENT_TIME", "from call to call"},
           {"SELECT a FROM shuffled", "does not model"},
           {"SELECT b, count(*) FROM t", "bare column"},
           {"SELECT DISTINCT a FROM t ORDER BY b LIMIT 1", "the order does not decide"},
           {"WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x FROM c LIMIT 3) SELECT x FROM c",
            "the order does not decide"},
           {"SELECT (SELECT max(t.a) FROM u) FROM t", "outer query"},
           {"SELECT * FROM (SELECT a FROM t UNION ALL SELECT b FROM t)", "differ in affinity"},
           {"SELECT json_array(j) FROM (SELECT json(b) AS j FROM t)", "subtype"},
           {"WITH t AS (SELECT 1) SELECT * FROM t", "hides a table"},
           {"SELECT a FROM other.t", "attached"},
           {"SELECT missing FROM t", "not in the schema"},
       }) {
    EXPECT_TRUE(std::ranges::any_of(obligations_for(sql), [&](const Obligation& obligation) {
      return !obligation.can_be_met() && mentions(obligation.unmet, reason);
    })) << sql;
  }
}

TEST(SqlDeterminacy, AnOrderedResultNeedsKeysThatDecideUnderTheirCollation) {
  for (const auto& [sql, collation] : std::vector<std::pair<const char*, Collation>>{
           {"SELECT a, n FROM u ORDER BY a", Collation::binary},
           {"SELECT a, n FROM u ORDER BY n", Collation::nocase},
           {"SELECT a, n FROM u ORDER BY 2 COLLATE RTRIM", Collation::rtrim},
       }) {
    const std::vector<Obligation> found = obligations_for(sql, /*ordered=*/true);
    ASSERT_EQ(found.size(), 1U) << sql;
    EXPECT_EQ(found[0].keys.at(0).collation, collation) << sql;
  }
}

TEST(SqlDeterminacy, OnlySortsShowThatASumIsExact) {
  EXPECT_TRUE(obligations_for("SELECT sum(a) FROM t", false, postgres()).empty());
  EXPECT_EQ(obligations_for("SELECT sum(r) FROM t", false, postgres()).size(), 1U);
  EXPECT_EQ(obligations_for("SELECT sum(a) FROM t", false, sqlite()).size(), 1U);
}

TEST(SqlDeterminacy, WithSortsTheEngineIsAskedForTiesUnlessNoValueCanHaveOne) {
  const auto found = obligations_for("SELECT max(r) FROM t GROUP BY a", false, postgres());
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].demand, Obligation::Demand::no_rows);
  EXPECT_TRUE(mentions(found[0].probe,
                       "(SELECT a, r, 0 FROM t) SELECT count(*) FROM probed GROUP BY probed0, probed1"));
  EXPECT_TRUE(obligations_for("SELECT DISTINCT max(b), a + 1 FROM t GROUP BY a", false, postgres()).empty());
}

TEST(SqlDeterminacy, SomeChoicesLeaveTheNumberOfRowsAlone) {
  const auto decides_count = [](const char* sql) {
    return obligations_for(sql, false, postgres()).at(0).decides_count;
  };
  EXPECT_FALSE(decides_count("SELECT a FROM t LIMIT 1"));
  EXPECT_FALSE(decides_count("SELECT a, array_agg(b) FROM t GROUP BY a"));
  EXPECT_TRUE(decides_count("SELECT a FROM limited WHERE a > 1"));
  EXPECT_TRUE(decides_count("SELECT a FROM t GROUP BY a HAVING string_agg(b, '') = 'ab'"));
  EXPECT_TRUE(decides_count("SELECT DISTINCT string_agg(b, '') FROM t GROUP BY a"));
  EXPECT_TRUE(decides_count("SELECT regexp_split_to_table(string_agg(b, ''), 'ab') FROM t GROUP BY a"));
}

}  // namespace
}  // namespace emifuzz::mutators::sql
