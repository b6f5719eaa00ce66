#include <gtest/gtest.h>

#include "mutators/sql/meaning/analysis.h"
#include "tests/mutators/sql/languages.h"

namespace emifuzz::mutators::sql {
namespace {

struct TypedQuery {
  Type first_result;
  std::string_view hazard;
};

TypedQuery typed_in(const Language& language, const std::string& sql) {
  const Catalog catalog = catalog_of(R"(
    CREATE TABLE t(i INT, n DECIMAL(8,2), r FLOAT8, s TEXT, d DATE, b BOOLEAN, h HUGEINT, c TEXT COLLATE NOCASE);
    CREATE TABLE u(i INT, s INT))",
                                     language);
  const Node query = parse_statement(sql, language.syntax).tree;
  if (!query.is(Kind::select)) throw std::invalid_argument("not a query: " + sql);
  const Analysis analysis(query, catalog);
  return {analysis.at(query).outputs.at(0).type, analysis.footprint().hazard.empty()
                                                     ? analysis.footprint().limit.cause.reason
                                                     : analysis.footprint().hazard.reason};
}

Type type_in(const Language& language, const std::string& expression) {
  return typed_in(language, "SELECT " + expression + " FROM t").first_result;
}

TEST(SqlSorts, AnExpressionHasASortOnlyIfItsOperandsFit) {
  using enum Sort;
  for (const auto& [expression, sort] : std::vector<std::pair<std::string, Sort>>{
           {"NULL", any},
           {"i + 1", integer},
           {"i + s", other},
           {"i * n", decimal},
           {"n - r", real},
           {"1e3", other},
           {"-i", integer},
           {"~i", other},
           {"d - d", integer},
           {"d + 1", date},
           {"d * 2", other},
           {"s || 'a'", text},
           {"s || i", other},
           {"d < '2020-01-01'", boolean},
           {"i < '1'", other},
           {"b AND i > 0", boolean},
           {"b AND i", other},
           {"r IN (1, 2)", boolean},
           {"i IN (1, r)", other},
           {"CAST(i AS TEXT)", text},
           {"CAST(n AS TEXT)", other},
           {"CAST(s AS CHAR(3))", other},
           {"coalesce(i, n)", decimal},
           {"coalesce(i, s)", other},
           {"CASE WHEN b THEN s END", text},
           {"CASE WHEN i THEN s END", other},
           {"sum(i)", decimal},
           {"lag(s, 1) OVER ()", text},
           {"c", other},
       }) {
    EXPECT_EQ(type_in(postgres(), expression).sort, sort) << expression;
  }
}

TEST(SqlSorts, EachEngineHasItsOwnTypesAndRules) {
  EXPECT_EQ(type_in(duckdb(), "h").sort, Sort::integer);
  EXPECT_EQ(type_in(postgres(), "h").sort, Sort::other);
  EXPECT_EQ(type_in(duckdb(), "i / 2").sort, Sort::real);
  EXPECT_EQ(type_in(postgres(), "i / 2").sort, Sort::integer);
  EXPECT_EQ(type_in(sqlite(), "i / 2").sort, Sort::any);
}

TEST(SqlAffinities, OnlySomeExpressionsPassOnAnAffinityOrACollation) {
  for (const auto& [expression, affinity, collation] :
       std::vector<std::tuple<std::string, Affinity, Collation>>{
           {"c", Affinity::text, Collation::nocase},
           {"+c", Affinity::none, Collation::nocase},
           {"c || ''", Affinity::none, Collation::none},
           {"CAST(c AS INT)", Affinity::integer, Collation::nocase},
           {"(SELECT c)", Affinity::text, Collation::none},
           {"lower(s COLLATE RTRIM)", Affinity::none, Collation::rtrim},
           {"s COLLATE RTRIM || s COLLATE NOCASE", Affinity::none, Collation::unknown},
       }) {
    EXPECT_EQ(type_in(sqlite(), expression).affinity, affinity) << expression;
    EXPECT_EQ(type_in(sqlite(), expression).collation, collation) << expression;
  }
}

TEST(SqlSortHazards, EachIsFoundAndItsHarmlessNeighbourIsNot) {
  for (const auto& [reason, hazardous, harmless] : std::vector<std::array<const char*, 3>>{
           {"mixture of types", "SELECT 1 FROM t WHERE i", "SELECT 1 FROM t WHERE b"},
           {"mixture of types", "SELECT s IN (SELECT i FROM u) FROM t",
            "SELECT n IN (SELECT i FROM u) FROM t"},
           {"mixture of types", "SELECT i FROM t UNION SELECT s FROM t",
            "SELECT i FROM t UNION SELECT n FROM t"},
           {"mixture of types", "SELECT 1 FROM t JOIN u USING (s)", "SELECT 1 FROM t JOIN u USING (i)"},
           {"* over a USING", "SELECT * FROM u JOIN u AS v USING (s)",
            "SELECT u.* FROM u JOIN u AS v USING (s)"},
           {"HAVING with neither", "SELECT 1 FROM t HAVING count(*) > 0",
            "SELECT count(*) FROM t HAVING count(*) > 0"},
           {"ORDER BY a name", "SELECT CAST(r AS INT) FROM t ORDER BY r",
            "SELECT CAST(r AS INT) FROM t ORDER BY t.r"},
           {"ORDER BY a name", "SELECT length(s) FROM (SELECT s, i AS length FROM t) AS v ORDER BY length",
            "SELECT i / 2 FROM t ORDER BY i"},
           {"current time", "SELECT d < ' Now ' FROM t", "SELECT s < 'nowhere' FROM t"},
           {"current time", "SELECT d < 'today' FROM t", "SELECT d < '2020-01-01' FROM t"},
           {"INTERSECT after", "SELECT 1 UNION SELECT 2 INTERSECT SELECT 3",
            "SELECT 1 INTERSECT SELECT 2 UNION SELECT 3"},
           {"alias within", "SELECT i AS x FROM t ORDER BY x + 1", "SELECT i AS x FROM t ORDER BY x"},
       }) {
    EXPECT_TRUE(mentions(typed_in(postgres(), hazardous).hazard, reason)) << hazardous;
    EXPECT_EQ(typed_in(postgres(), harmless).hazard, "") << harmless;
    EXPECT_EQ(typed_in(sqlite(), hazardous).hazard, "") << hazardous;
  }
}

TEST(SqlSortHazards, ARowValueIsOneWithoutStandardRows) {
  const std::string sql = "SELECT (i, s) = (1, 'a') FROM t";
  EXPECT_EQ(typed_in(postgres(), sql).hazard, "");
  EXPECT_TRUE(mentions(typed_in(duckdb(), sql).hazard, "row value"));
}

}  // namespace
}  // namespace emifuzz::mutators::sql
