#include <gtest/gtest.h>

#include "mutators/sql/determinacy/obligations.h"
#include "mutators/sql/languages/standard.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/syntax/split.h"
#include "oracles/sql/check/relation.h"
#include "tests/mutators/sql/languages.h"

namespace emifuzz::mutators::sql {
namespace {

// clang-format off
constexpr auto kMadeUpOperators = std::to_array<Operator>({
    {"OR", 1}, {"||", 1, "OR"}, {"XOR", 2}, {"AND", 3}, {"=", 5}, {"<", 5}, {"^=", 5, "<>"},
    {"<=>", 5, "IS NOT DISTINCT FROM"}, {"|", 6}, {"&", 7}, {"+", 8}, {"*", 9}});
// clang-format on
constexpr std::array<std::string_view, 1> kMadeUpKeywords = {"RANK"};

void adapt_to_made_up(Node& statement) {
  standardise(statement);
  walk(statement, [](Node& node) {
    if (node.is(Kind::binary, "||")) node = call("concat", node[0], node[1]);
    if (node.is(Kind::cast, "INT")) node.text = "WHOLE";
    if (node.label == "TEMP") node.label = "TEMPORARY";
  });
}

/// No shared code knows of this language.
const Language& made_up() {
  static const Language kLanguage = [] {
    Language language = standard_language();
    language.syntax = {.name_quotes = "`",
                       .string_quotes = "'\"",
                       .escapes = "\\\\''n\n",
                       .comment_marks = "#",
                       .keywords = kMadeUpKeywords,
                       .operators = kMadeUpOperators,
                       .not_precedence = 4,
                       .test_precedence = 5,
                       .adapt = adapt_to_made_up};
    language.types.own_types = {{Sort::integer, " WHOLE "}};
    language.types.own_functions = {{Sort::text, " shout "}};
    language.probes = {{OptionalSyntax::upsert, "MERGE", "MERGE"}};
    language.main_schema = "home";
    language.temp_schema = "scratch";
    return language;
  }();
  return kLanguage;
}

TEST(SqlLanguage, ItsTextIsReadByItsOwnRulesAndPrintedBack) {
  const Syntax& syntax = made_up().syntax;
  for (const auto& [text, meaning, printed] : std::vector<std::array<const char*, 3>>{
           {"a || b AND c", "a OR (b AND c)", "a OR (b AND c)"},
           {"a | b & c", "a | (b & c)", "a | b & c"},
           {"(a | b) & c", "a | b & c", "(a | b) & c"},
           {"a = b < c", "(a = b) < c", "(a = b) < c"},
           {"NOT a <=> b + 1", "NOT (a IS NOT DISTINCT FROM b + 1)", "NOT (a <=> b + 1)"},
           {"a ^= b # a comment", "a <> b", "a ^= b"},
           {"`a``b` + `c` + `rank`", R"("a`b" + c + rank)", "`a``b` + c + `rank`"},
           {R"("it's")", "'it''s'", "'it''s'"},
           {R"('a\'b\\c\n\%')", "'a''b\\c\n\\%'", "'a''b\\\\c\n\\\\%'"},
       }) {
    const Node tree = parse_expression(text, syntax).value();
    EXPECT_EQ(print(tree, kNotation), meaning) << text;
    EXPECT_EQ(print(tree, syntax), printed) << text;
    EXPECT_TRUE(parse_expression(printed, syntax) == tree) << text;
  }
  EXPECT_EQ(print(parse_expression("(a xor b) AND c", syntax).value(), syntax), "(a XOR b) AND c");
  EXPECT_FALSE(parse_expression("a XOR b", sqlite().syntax));
}

TEST(SqlLanguage, ItsScriptsAreSplitByItsOwnRules) {
  const std::string_view script = R"(SELECT 'a\'; b'; SELECT 2)";
  EXPECT_EQ(split(script, made_up().syntax).at(0).text, R"(SELECT 'a\'; b')");
  EXPECT_EQ(split(script, sqlite().syntax).at(0).text, R"(SELECT 'a\')");
}

TEST(SqlLanguage, OneTreeIsSpelledForEachEngine) {
  const std::string sql = R"(SELECT CAST(a AS INT), "b c" || '\' FROM t JOIN u WHERE 1 AND a IS b)";
  const Node tree = parse_statement(sql, kNotation).tree;
  EXPECT_EQ(spell(tree, sqlite().syntax), sql);
  EXPECT_EQ(
      spell(tree, postgres().syntax),
      R"(SELECT CAST(a AS INT), "b c" || '\' FROM t CROSS JOIN u WHERE TRUE AND a IS NOT DISTINCT FROM b)");
  EXPECT_EQ(spell(tree, made_up().syntax),
            R"(SELECT CAST(a AS WHOLE), concat(`b c`, '\\') FROM t CROSS JOIN u WHERE TRUE AND a <=> b)");
}

TEST(SqlLanguage, ItsProbesReplaceTheSharedOnes) {
  const auto accepts = [](std::string_view script) { return script != "MERGE"; };
  EXPECT_EQ(Dialect::probe(accepts, made_up()).missing(), std::vector<std::string_view>{"MERGE"});
  EXPECT_TRUE(Dialect::probe(accepts, postgres()).has(OptionalSyntax::upsert));
  EXPECT_FALSE(Dialect::probe(accepts, postgres()).has(OptionalSyntax::rtree));
}

TEST(SqlLanguage, TheAnalysisAndTheRelationsWorkInIt) {
  const Dialect dialect = Dialect::probe([](std::string_view) { return true; }, made_up());
  const Catalog catalog = catalog_of("CREATE TABLE `a b`(`rank` WHOLE, s TEXT)", made_up());
  const std::string sql = "SELECT shout(s) FROM `a b` WHERE `rank` <=> 1";
  const Node query = parse_statement(sql, catalog.syntax()).tree;
  const Analysis analysis(query, catalog);
  EXPECT_EQ(analysis.footprint().hazard.reason, "");
  EXPECT_TRUE(mentions(obligations_of(analysis, /*ordered=*/true).at(0).probe, sql));

  const oracles::sql::Subject subject{query, sql, analysis, catalog, dialect};
  const auto derived = [&](const char* relation, const Node& site) {
    return oracles::sql::derive(subject, {relation, site.id});
  };
  EXPECT_EQ(derived("partition", query[slot::kBody]).value().follow_up.at(1),
            "SELECT shout(s) FROM `a b` WHERE NOT (`rank` <=> 1)");
  EXPECT_EQ(derived("twin", query).value().preparation,
            (std::vector<std::string>{"CREATE TEMPORARY TABLE `a b`(`rank` WHOLE, s TEXT)",
                                      "INSERT INTO scratch.`a b` SELECT * FROM home.`a b`"}));
  const Node& table = query[slot::kBody][slot::kFrom];
  EXPECT_EQ(derived("rewrite-rows", table).value().preparation.at(0),
            "UPDATE `a b` SET `rank` = `a b`.`rank`, s = `a b`.s");
  EXPECT_EQ(oracles::sql::literal_of("a\\b", made_up().syntax), R"('a\\b')");
  EXPECT_FALSE(derived("alter-and-back", table)) << "It lacks ALTER TABLE.";
  EXPECT_FALSE(derived("not-indexed", query)) << "It lacks index hints.";
}

}  // namespace
}  // namespace emifuzz::mutators::sql
