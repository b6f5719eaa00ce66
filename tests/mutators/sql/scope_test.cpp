#include <gtest/gtest.h>

#include "mutators/sql/meaning/analysis.h"
#include "tests/mutators/sql/languages.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::string_view kScopeSchema =
    "CREATE TABLE t(a, b); CREATE TABLE u(a, c); CREATE TABLE w(k PRIMARY KEY) WITHOUT ROWID";

/// Returns what each column of the query's text is bound to, or the query's hazard.
std::string bindings_in(std::string_view sql) {
  const Catalog catalog = catalog_of(kScopeSchema, sqlite());
  const Node query = parse_statement(sql, catalog.syntax()).tree;
  const Analysis analysis(query, catalog);
  std::string found(analysis.footprint().hazard.reason);
  if (!found.empty()) return found;
  for (const Site& site : analysis.sites()) {
    if (!site.node->is(Kind::column)) continue;
    const Binding& binding = site.binding;
    found += binding.source == nullptr
                 ? "alias"
                 : (binding.coalesced ? "merged" : binding.source->name) + "." + binding.column->name;
    found += ' ';
  }
  return found;
}

TEST(SqlScope, BindsEachNameAsTheEngineDoes) {
  const char* const unknown = "a name that is not in the schema as we read it";
  for (const auto& [sql, expected] : std::vector<std::pair<const char*, const char*>>{
           {"SELECT B, c, U.a FROM t, u", "t.b u.c u.a "},
           {"SELECT x.a FROM t AS x", "x.a "},
           {"SELECT t.a FROM t AS x", unknown},
           {"SELECT (SELECT a + b FROM u) FROM t", "u.a t.b "},
           {"SELECT 1 FROM t, (SELECT b)", unknown},
           {"SELECT 1 FROM t, LATERAL (SELECT b)", "t.b "},
           {"SELECT a, u.a FROM t LEFT JOIN u USING (a)", "t.a u.a "},
           {"SELECT a, t.a FROM t NATURAL FULL JOIN u", "merged.a t.a "},
           {"SELECT 1 FROM t, u JOIN t AS x USING (a)", "a USING or NATURAL join on an ambiguous name"},
           {"SELECT b AS x FROM t WHERE x", "t.b alias "},
           {"SELECT b AS a FROM t WHERE a", "t.b t.a "},
           {"WITH c(x) AS (SELECT a FROM t) SELECT x FROM c", "t.a c.x "},
           {"WITH c(x) AS (SELECT a FROM t) SELECT a FROM c", unknown},
           {"SELECT rowid FROM t", "t.rowid "},
           {"SELECT rowid FROM w", unknown},
       }) {
    EXPECT_EQ(bindings_in(sql), expected) << sql;
  }
}

TEST(SqlScope, ExpandsAStarWithoutHiddenOrMergedColumns) {
  const Catalog catalog = catalog_of(kScopeSchema, sqlite());
  for (const auto& [sql, expected] : std::vector<std::pair<const char*, const char*>>{
           {"SELECT * FROM t, u", "abac"},
           {"SELECT * FROM t JOIN u USING (a)", "abc"},
           {"SELECT u.* FROM t JOIN u USING (a)", "ac"},
       }) {
    const Node query = parse_statement(sql, catalog.syntax()).tree;
    std::string names;
    for (const Column& column : Analysis(query, catalog).columns_of(query, {})) names += column.name;
    EXPECT_EQ(names, expected) << sql;
  }
}

TEST(SqlScope, ASubqueryIsCorrelatedOnlyIfItReadsAnOuterRow) {
  const Catalog catalog = catalog_of(kScopeSchema, sqlite());
  for (const auto& [sql, expected] : {std::pair("SELECT 1 FROM t WHERE EXISTS (SELECT b FROM u)", true),
                                      {"SELECT 1 FROM t WHERE EXISTS (SELECT a FROM u)", false}}) {
    const Node query = parse_statement(sql, catalog.syntax()).tree;
    EXPECT_EQ(Analysis(query, catalog).is_correlated(query[slot::kBody][slot::kWhere]), expected) << sql;
  }
}

}  // namespace
}  // namespace emifuzz::mutators::sql
