#include <gtest/gtest.h>

#include "mutators/sql/generate/cases.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/syntax/split.h"
#include "tests/mutators/sql/languages.h"

namespace emifuzz::mutators::sql {
namespace {

Parsed parsed_by_sqlite(std::string_view sql) { return parse_statement(sql, sqlite().syntax); }

std::string reprinted(std::string_view sql) {
  const Node tree = parsed_by_sqlite(sql).tree;
  return tree.is(Kind::raw) ? "unknown" : print(tree, sqlite().syntax);
}

std::string repeated(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(SqlSyntax, GeneratedStatementsSurvivePrintingAndParsing) {
  const Dialect dialect = Dialect::probe([](std::string_view) { return true; }, sqlite());
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    std::string script = generate_case(dialect, random);
    if (seed % 2 == 0) script = mutate_case(script, {}, dialect, random);
    for (const Piece& piece : split(script, sqlite().syntax)) {
      const Node tree = parsed_by_sqlite(piece.text).tree;
      ASSERT_TRUE(!tree.is(Kind::raw) || piece.text.starts_with("PRAGMA")) << piece.text;
      ASSERT_EQ(print(tree, sqlite().syntax), piece.text);
      ASSERT_TRUE(parsed_by_sqlite(print(tree, sqlite().syntax)).tree == tree) << piece.text;
    }
  }
}

TEST(SqlSyntax, KeepsTheParenthesesThatMatter) {
  EXPECT_EQ(reprinted("select ((a + b)) * (c), a - (b - c), (a - b) - c"),
            "SELECT (a + b) * c, a - (b - c), a - b - c");
  EXPECT_EQ(reprinted("select not a = b, (not a) = b, - - a"), "SELECT NOT (a = b), (NOT a) = b, -(-a)");
  EXPECT_EQ(reprinted("select 1 from a join (b join c)"), "SELECT 1 FROM a JOIN (b JOIN c)");
}

TEST(SqlSyntax, ReadsEveryStyleOfQuotedName) {
  EXPECT_EQ(reprinted("SELECT [a b], `c`, \"d\"\"e\" FROM 'order'"),
            R"(SELECT "a b", c, "d""e" FROM "order")");
}

TEST(SqlSyntax, KeepsAnUnknownStatementAsItIs) {
  const Parsed parsed = parsed_by_sqlite("explain  SELECT 1");
  EXPECT_TRUE(parsed.tree.is(Kind::raw));
  EXPECT_FALSE(parsed.too_deep);
  EXPECT_EQ(print(parsed.tree, sqlite().syntax), "explain  SELECT 1");
}

TEST(SqlSyntax, RefusesDeepNestingOfEveryShape) {
  constexpr int kDepth = 100'000;
  for (const std::string& sql : {
           "SELECT " + repeated("(", kDepth) + "1" + repeated(")", kDepth),
           "SELECT " + repeated("NOT ", kDepth) + "1",
           "SELECT " + repeated("- ", kDepth) + "a",
           "SELECT 1 FROM " + repeated("(", kDepth) + "t" + repeated(")", kDepth),
           repeated("SELECT * FROM (", kDepth) + "SELECT 1" + repeated(")", kDepth),
           repeated("WITH w AS (", kDepth) + "SELECT 1" + repeated(") SELECT 1", kDepth),
       }) {
    EXPECT_TRUE(parsed_by_sqlite(sql).too_deep) << sql.substr(0, 40);
  }
}

TEST(SqlSyntax, AFlatChainIsNoNesting) {
  for (const char* link : {" OR 1", " ISNULL", " UNION SELECT 1", " JOIN t"}) {
    const std::string start = "SELECT 1 FROM t" + std::string(mentions(link, "JOIN") ? "" : " WHERE 1");
    EXPECT_TRUE(parsed_by_sqlite(start + repeated(link, 900)).tree.is(Kind::select)) << link;
    const Parsed endless = parsed_by_sqlite(start + repeated(link, 100'000));
    EXPECT_FALSE(endless.too_deep) << link;
    EXPECT_EQ(endless.stop, "a chain of more than 1200 operators") << link;
  }
}

TEST(SqlSyntax, ATypedQueryIsPrintedWithItsOwnMeaning) {
  for (const auto& [written, printed] : std::vector<std::pair<const char*, const char*>>{
           {"SELECT n FROM t ORDER BY n OFFSET 0", "SELECT n FROM t ORDER BY n OFFSET 0"},
           {R"(SELECT "A", A, "user" FROM "T")", R"(SELECT "A", a, "user" FROM "T")"},
           {"SELECT DATE '2020-01-01'", "SELECT CAST('2020-01-01' AS DATE)"},
           {"SELECT -0.0::double precision", "SELECT -CAST(0.0 AS DOUBLE PRECISION)"},
           {"SELECT a::int[], (a || b) + c, a || b + c", "SELECT CAST(a AS INT[]), (a || b) + c, a || b + c"},
           {"SELECT a < b IS NULL", "SELECT (a < b) IS NULL"},
           {"SELECT public.t.a FROM t", "SELECT public.t.a FROM t"},
           {"SELECT 1 FROM t, u RIGHT JOIN v ON a=-1", "SELECT 1 FROM t, (u RIGHT JOIN v ON a = -1)"},
           {"SELECT (~a) + 1, (a ^ b) * c, (a <-> b) < 1", "SELECT (~a) + 1, a ^ b * c, a <-> b < 1"},
       }) {
    const Node tree = parse_statement(written, postgres().syntax).tree;
    EXPECT_TRUE(tree.is(Kind::select)) << written;
    EXPECT_EQ(spell(tree, postgres().syntax), printed);
  }
}

TEST(SqlSyntax, WhatWouldBeReadAsAnotherQueryStaysText) {
  for (const char* written :
       {"SELECT s[1] FROM t", "SELECT user FROM t", "SELECT @ a FROM t", "SELECT a = b IN (c)",
        "SELECT a IS UNKNOWN", "SELECT position(a IN b)", "SELECT (SELECT public.t.a FROM u AS t) FROM t"}) {
    const Node tree = parse_statement(written, postgres().syntax).tree;
    EXPECT_TRUE(contains(tree, Kind::opaque)) << written;
    EXPECT_EQ(spell(tree, postgres().syntax), written);
  }
}

TEST(SqlSplit, CutsAsTheShellDoes) {
  std::vector<std::pair<std::string_view, int>> found;
  for (const Piece& piece : split("-- a;\r\n.mode csv\r\nSELECT ';' /* ; */ , 2;;\r\n"
                                  "CREATE TRIGGER g AFTER INSERT ON t BEGIN\nSELECT 1; END; SELECT 'open",
                                  sqlite().syntax)) {
    found.emplace_back(piece.text, piece.line);
  }
  EXPECT_EQ(found, (decltype(found){{"-- a;", 1},
                                    {".mode csv", 2},
                                    {"SELECT ';' /* ; */ , 2", 3},
                                    {"CREATE TRIGGER g AFTER INSERT ON t BEGIN\nSELECT 1; END", 4},
                                    {"SELECT 'open", 5}}));
}

}  // namespace
}  // namespace emifuzz::mutators::sql
