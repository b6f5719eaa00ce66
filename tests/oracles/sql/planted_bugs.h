#pragma once

#include <map>
#include <string>
#include <string_view>

#include "tests/planted/sqlite/engines.h"

namespace emifuzz::oracles::sql {

inline constexpr const char* kSetUp = R"(
  CREATE TABLE t(a INT, b INT);
  INSERT INTO t VALUES (1, 1), (2, 1), (3, 2), (NULL, 2), (2, NULL);
  CREATE TABLE u(c INT);
  INSERT INTO u VALUES (1), (2), (7);
)";

struct PlantedBug {
  std::string query;
  tests::Misreading bug;
};

/// For each relation, a bug of the sort that it is there to catch.
inline std::map<std::string_view, PlantedBug> planted_bugs() {
  const std::string filter = "SELECT a, b FROM t WHERE a > 1";
  const std::string both = "SELECT a FROM t WHERE a > 1 AND b = 1";
  const std::string join = "SELECT a, c FROM t JOIN u ON a = c";
  const std::string left_join = "SELECT a, c FROM t LEFT JOIN u ON a = c";
  const std::string sees_other_rows = "a > 1 AND (SELECT count(*) FROM t) = 5";
  const auto off_by_one_unless = [&](const char* cure) {
    return PlantedBug{filter, {"a > 1", "a >= 1", cure}};
  };
  return {
      {"partition", {filter, {"(a > 1) IS NULL", "1 = 0"}}},
      {"partition-on", {join, {"(a = c) IS NULL", "1 = 0"}}},
      {"partition-having", {"SELECT a FROM t GROUP BY a HAVING a > 1", {"(a > 1) IS NULL", "1 = 0"}}},
      {"partition-distinct", {"SELECT DISTINCT a FROM t WHERE a > 1", {"(a > 1) IS NULL", "1 = 0"}}},
      {"partition-aggregate", {"SELECT count(*) FROM t WHERE a > 1", {"(a > 1) IS NULL", "1 = 0"}}},
      {"range-split", {"SELECT a, b FROM t", {" >= ", " > "}}},
      {"table-split", {"SELECT b FROM t", {"UNION ALL", "INTERSECT"}}},
      {"paging", {filter, {"OFFSET 1", "OFFSET 2"}}},
      {"conjunction", {both, {"a > 1 AND b = 1", "a > 1 OR b = 1"}}},
      {"tighten", {filter, {"a > 1 AND", "a > 1 OR"}}},
      {"widen-join", {join, {"LEFT JOIN u ON", "LEFT JOIN u ON c > 1 AND"}}},
      {"delete-unmatched", {filter + " ORDER BY 1", {"a > 1 ORDER", sees_other_rows + " ORDER"}}},
      {"add-noise",
       {"SELECT a FROM t WHERE a = 3 ORDER BY 1",
        {"a = 3 ORDER", "a = 3 AND (SELECT count(*) FROM t) = 5 ORDER"}}},
      {"add-and-remove", {"SELECT a FROM t", {"DELETE FROM t WHERE", "DELETE FROM t WHERE a = 3 OR"}}},
      {"dead-branch", {"SELECT a FROM t WHERE a > 9 OR b = 1", {"a > 9 OR", "a > 9 AND"}}},
      {"unrelated-table", {filter, {"LEFT JOIN", "JOIN"}}},
      {"conjunct-order", {both, {"b = 1 AND a > 1", "b = 1"}}},
      {"join-order", {join, {"CROSS JOIN t WHERE", "CROSS JOIN t WHERE a > 1 AND"}}},
      {"arm-order",
       {"SELECT a FROM t UNION SELECT c FROM u", {"FROM u UNION SELECT", "FROM u EXCEPT SELECT"}}},
      {"column-order", off_by_one_unless("t(b INT, a INT)")},
      {"insertion-order", {filter, {"a > 1", "a > 1 AND rowid > 2"}}},
      {"mirror-join", {left_join, {"RIGHT JOIN", "JOIN"}}},
      {"mirror-comparison", {filter, {"1 < a", "1 <= a"}}},
      {"de-morgan", {both, {" OR ", " AND "}}},
      {"order", {filter, {"1 DESC", "1"}}},
      {"shift-and-scale", {filter, {"a > 2147483647", "a > -1"}}},
      {"equivalent-expression", {"SELECT a FROM t WHERE a BETWEEN 2 AND 3", {"a >= 2", "a > 2"}}},
      {"row-by-parts", {"SELECT a FROM t WHERE (a, b) > (2, 1)", {"(a, b) >", "(a, b) >="}}},
      {"negative-literal", {"SELECT a FROM t WHERE a > -2", {"> -2", "> 2"}}},
      {"equivalent-query", {"SELECT DISTINCT b FROM t", {" GROUP BY 1", ""}}},
      {"fold-subquery",
       {"SELECT a FROM t WHERE a = (SELECT min(c) FROM u)", {"a = (SELECT min", "a = (SELECT max"}}},
      {"bound-parameter", {filter, {"> :p", "> NULL"}}},
      {"opaque-filter", {filter, {"WHERE a > 1", "WHERE a >= 1"}}},
      {"through-view", {"SELECT b FROM t", {"SELECT * FROM result", "SELECT DISTINCT * FROM result"}}},
      {"filter-result", {"SELECT a FROM t", {") IS NULL", ") IS NULL AND 1 = 0"}}},
      {"drop-column", {filter, {"SELECT a FROM t WHERE a > 1", "SELECT a FROM t WHERE a >= 1"}}},
      {"limit-subset", {"SELECT a FROM t WHERE a > 1 LIMIT 4", {"a > 1 LIMIT", "a > 0 LIMIT"}}},
      {"fixed-order", {filter + " LIMIT 1", {"a > 1", "a >= 1", "optimizations 0xffffffff"}}},
      {"drop-index", {"CREATE INDEX i ON t(a);" + filter, {"a > 1", "a >= 1", "DROP INDEX"}}},
      {"using-as-on",
       {"SELECT t.b FROM t JOIN t AS x USING (a) JOIN t AS y USING (a)", {"t.a = y.a", "t.a <= y.a"}}},
      {"huge-frame",
       {"SELECT sum(c) OVER (ORDER BY c ROWS BETWEEN CURRENT ROW AND 9000000000 FOLLOWING) FROM u",
        {"9000000000", "1"}}},
      {"through-subquery", {"SELECT b FROM t", {"(SELECT * FROM t", "(SELECT * FROM t WHERE a > 0"}}},
      {"per-row", {filter, {"WHERE a > 1", "WHERE a >= 1"}}},
      {"count", {"SELECT a FROM t", {"count(*)", "count(a)"}}},
      {"same-rows-changed", {filter, {"DELETE FROM t WHERE a > 1", "DELETE FROM t WHERE a >= 1"}}},
      {"optimizations-off", off_by_one_unless("optimizations 0xffffffff")},
      {"planner-settings", off_by_one_unless("automatic_index = OFF")},
      {"not-indexed", {filter, {"t WHERE a > 1", "t WHERE a >= 1"}}},
      {"twin", off_by_one_unless("CREATE TEMP TABLE t")},
      {"add-index", off_by_one_unless("CREATE INDEX")},
      {"statistics", off_by_one_unless("ANALYZE")},
      {"alter-and-back", {"SELECT * FROM t", {"DROP COLUMN renamed", "DROP COLUMN b"}}},
      {"rewrite-rows", {filter, {"SET a = t.a", "SET a = t.b"}}},
      {"through-trigger", {filter, {"(new.c0", "(new.c1"}}},
      {"keys-kept",
       {"PRAGMA foreign_keys = ON; CREATE TABLE p(k PRIMARY KEY); INSERT INTO p VALUES (1), (2); CREATE "
        "TABLE c(k REFERENCES p ON DELETE CASCADE); INSERT INTO c VALUES (1), (2); SELECT k FROM p",
        {"PRAGMA foreign_key_check", "SELECT k FROM (SELECT 1 AS k UNION SELECT 2) WHERE k NOT IN p"}}},
      {"integrity",
       {"CREATE TABLE n(a); INSERT INTO n VALUES (NULL)",
        {"PRAGMA integrity_check", "SELECT 'NULL value in n.a'"}}},
  };
}

}  // namespace emifuzz::oracles::sql
