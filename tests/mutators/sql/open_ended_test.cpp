// These tests are about the syntax of PostgreSQL and DuckDB, which is much larger than the grammar.

#include <gmock/gmock.h>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/printer.h"
#include "tests/mutators/sql/languages.h"

namespace emifuzz::mutators::sql {
namespace {

using testing::ElementsAre;

std::vector<std::string> opaque_parts_of(const std::string& sql, const Language& language) {
  const Node tree = parse_statement(sql, language.syntax).tree;
  EXPECT_EQ(spell(tree, language.syntax), sql);
  std::vector<std::string> parts;
  for (const Node* node : nodes_where(tree, is_opaque)) parts.push_back(print(*node, language.syntax));
  return parts;
}

TEST(SqlOpenEnded, TheseHaveWholeTrees) {
  for (const char* sql : {
           "SELECT DISTINCT ON (a) a, b FROM ONLY t ORDER BY a, b DESC NULLS LAST FETCH FIRST 2 ROWS WITH "
           "TIES FOR UPDATE",
           "SELECT a FROM t GROUP BY b, ROLLUP(a, (b, c)), GROUPING SETS((), CUBE(a))",
           "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY a) FROM generate_series(1, 3) WITH ORDINALITY "
           "AS g(a, n)",
           "SELECT INTERVAL '1' DAY + TIMESTAMP WITH TIME ZONE '2020-01-01', CAST(a AS TIMESTAMP(3) WITH "
           "TIME ZONE[])",
           R"(SELECT $$a;'$$, E'\'', B'10' FROM t WHERE tags @> '{a}' AND j ? 'k' AND s COLLATE "C" < 'a')",
           "(SELECT a FROM t ORDER BY 1 LIMIT 1) EXCEPT ALL (SELECT 1 UNION SELECT 2)",
           "SELECT ARRAY(SELECT a FROM t) FROM t, (u LEFT JOIN v ON u.a = v.a)",
       })
    EXPECT_THAT(opaque_parts_of(sql, postgres()), ElementsAre()) << sql;
  for (const char* sql : {
           "SELECT a FROM t ANTI JOIN u ON a = b ASOF LEFT JOIN v USING (a) QUALIFY rank() OVER () = 1 ORDER "
           "BY ALL",
           "SELECT a // 2, first(b IGNORE NULLS), CAST(s AS STRUCT(k INT, v TEXT[])) FROM t AS x(a, b) GROUP "
           "BY ALL",
       })
    EXPECT_THAT(opaque_parts_of(sql, duckdb()), ElementsAre()) << sql;
}

TEST(SqlOpenEnded, OnlyTheUnknownPartIsOpaque) {
  EXPECT_THAT(opaque_parts_of("SELECT extract(year FROM d), d AT TIME ZONE 'UTC' AS z FROM t WHERE a = 1 AND "
                              "(a = ANY (x)) AND a BETWEEN 1 AND 2",
                              postgres()),
              ElementsAre("year FROM d", "d AT TIME ZONE 'UTC'", "a = ANY (x)"));
  EXPECT_THAT(
      opaque_parts_of("SELECT 1 FROM t JOIN ROWS FROM (f(), g()) AS r ON TRUE WHERE a IN (SELECT FROM u)",
                      postgres()),
      ElementsAre("ROWS FROM (f(), g()) AS r", "SELECT FROM u"));
  EXPECT_THAT(
      opaque_parts_of("SELECT * EXCLUDE (a), list_filter(l, x -> x > 1 AND x < 5), {'k': s[1:2]} FROM t",
                      duckdb()),
      ElementsAre("* EXCLUDE (a)", "x -> x > 1 AND x < 5", "{'k': s[1:2]}"));
  EXPECT_THAT(opaque_parts_of("PIVOT t ON a USING count(*)", duckdb()),
              ElementsAre("PIVOT t ON a USING count(*)"));
}

TEST(SqlOpenEnded, AnAggregateInAnOpaquePartStillMakesItsQueryOne) {
  const Catalog catalog = catalog_of("CREATE TABLE t(a INT)", duckdb());
  const Node query = parse_statement("SELECT [min(a), 1][1] FROM t", catalog.syntax()).tree;
  const Analysis analysis(query, catalog);
  EXPECT_TRUE(analysis.at(query[slot::kBody]).aggregates);
  EXPECT_EQ(analysis.footprint().limit.understanding, Understanding::clauses);
}

TEST(SqlOpenEnded, AChangeIsNeverTakenForAQuery) {
  for (const char* sql :
       {"WITH gone AS (DELETE FROM t RETURNING a) SELECT * FROM gone", "SELECT a INTO u FROM t"})
    EXPECT_EQ(parse_statement(sql, postgres().syntax).tree.kind, Kind::raw) << sql;
}

TEST(SqlOpenEnded, ADeepNestOfUnknownPartsIsOneOpaqueQuery) {
  std::string sql = "1";
  for (int depth = 0; depth < 60; ++depth) sql = "max(" + sql + ") AT LOCAL";
  EXPECT_EQ(parse_statement("SELECT " + sql, postgres().syntax).tree[slot::kBody].kind, Kind::opaque_query);
}

// Stored findings name the site of a step by these numbers.
TEST(SqlOpenEnded, TheRarerPartsTakeNoNumberUnlessTheyAreThere) {
  Node query = parse_statement("SELECT count(*) FROM t WHERE a", postgres().syntax).tree;
  EXPECT_EQ(query[slot::kBody][slot::kWhere].id, 15);
  EXPECT_EQ(number(query), 21);
}

}  // namespace
}  // namespace emifuzz::mutators::sql
