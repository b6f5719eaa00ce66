#include "oracles/sql/engines/mysql/syntax.h"

#include <algorithm>

#include <fmt/format.h>

#include "mutators/sql/languages/standard.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::oracles::sql::mysql {
namespace {

namespace m = mutators::sql;
namespace slot = m::slot;
using m::Kind;
using m::Node;

// clang-format off
constexpr auto kOperators = std::to_array<m::Operator>({
    {"=", 5}, {"AND", 3}, {"OR", 1}, {"<", 5}, {"<=", 5}, {">", 5}, {">=", 5}, {"<>", 5}, {"!=", 5},
    {"<=>", 5, "IS NOT DISTINCT FROM"}, {"||", 1, "OR"}, {"XOR", 2}, {"&&", 3, "AND"}, {"|", 6}, {"&", 7},
    {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}, {"DIV", 10}, {"MOD", 10, "%"},
    {"^", 11}, {"->", 12}, {"->>", 12}});
// clang-format on

/// These are the reserved words that a column or an alias is likely to be called, or that may follow one.
constexpr auto kKeywords = std::to_array<std::string_view>({"BINARY",
                                                            "BOTH",
                                                            "CALL",
                                                            "CHANGE",
                                                            "COLUMN",
                                                            "CONDITION",
                                                            "CUBE",
                                                            "DISTINCTROW",
                                                            "DIV",
                                                            "DUAL",
                                                            "FETCH",
                                                            "FOR",
                                                            "FORCE",
                                                            "FULLTEXT",
                                                            "FUNCTION",
                                                            "HIGH_PRIORITY",
                                                            "IGNORE",
                                                            "KEY",
                                                            "KEYS",
                                                            "LATERAL",
                                                            "LEADING",
                                                            "LINES",
                                                            "LOAD",
                                                            "LOCALTIME",
                                                            "LOCALTIMESTAMP",
                                                            "LOCK",
                                                            "LONG",
                                                            "MOD",
                                                            "OPTION",
                                                            "PARTITION",
                                                            "READ",
                                                            "RELEASE",
                                                            "RLIKE",
                                                            "SEPARATOR",
                                                            "SHOW",
                                                            "SIGNAL",
                                                            "SOUNDS",
                                                            "SPATIAL",
                                                            "SQL_BIG_RESULT",
                                                            "SQL_BUFFER_RESULT",
                                                            "SQL_CALC_FOUND_ROWS",
                                                            "SQL_SMALL_RESULT",
                                                            "STRAIGHT_JOIN",
                                                            "SYSTEM",
                                                            "TRAILING",
                                                            "TRIGGER",
                                                            "UNSIGNED",
                                                            "USAGE",
                                                            "USE",
                                                            "UTC_DATE",
                                                            "UTC_TIME",
                                                            "UTC_TIMESTAMP",
                                                            "CURRENT_USER",
                                                            "WITH",
                                                            "WRITE",
                                                            "XOR"});

/// CAST has names of its own for the types.
void spell_cast(Node& cast) {
  const std::string size = cast.text.substr(std::min(cast.text.find('('), cast.text.size()));
  const std::string name = cast.text.substr(0, cast.text.size() - size.size());
  if (cast.label == m::kUnwritten) return;
  if (name == "BOOLEAN") {
    cast = m::is_truth_literal(cast[0]) ? cast[0] : m::binary(cast[0], "<>", m::integer(0));
  } else if (name.ends_with("INT") || name == "INTEGER" || name.ends_with(" UNSIGNED")) {
    cast.text = cast.text.ends_with("UNSIGNED") ? "UNSIGNED" : "SIGNED";
  } else if (name == "TEXT" || name == "VARCHAR") {
    cast.text = "CHAR" + size;
  } else if (name == "FLOAT8" || name == "TIMESTAMP") {
    cast.text = name == "FLOAT8" ? "DOUBLE" : "DATETIME" + size;
  }
}

/// A window takes an integer for the number of a column, and has no NULLS FIRST or NULLS LAST.
void spell_window(Node& window) {
  const auto as_value = [](Node& term) {
    if (m::is_integer_literal(term)) term = m::binary(term, "+", m::integer(0));
  };
  std::ranges::for_each(window[slot::kPartitionBy].kids, as_value);
  std::vector<Node> terms;
  for (Node& ordering : window[slot::kWindowOrder].kids) {
    as_value(ordering[0]);
    if (ordering.label == (ordering.text == "DESC" ? "NULLS FIRST" : "NULLS LAST"))
      terms.push_back(m::make(Kind::ordering, ordering.text, m::is_null(ordering[0])));
    terms.push_back(m::labelled(std::move(ordering), ""));
  }
  window[slot::kWindowOrder].kids = std::move(terms);
}

void spell_change(Node& change) {
  const std::size_t space = change.text.find(' ');
  if (space != std::string::npos)
    change.text = change.text.substr(0, space) + (change.text.ends_with("ABORT") ? "" : " IGNORE");
}

void spell_own_way(Node& node) {
  switch (node.kind) {
    case Kind::cast: return spell_cast(node);
    case Kind::window: return spell_window(node);
    case Kind::binary:
      if (node.text == "IS DISTINCT FROM")
        node = m::negation(m::binary(node[0], "IS NOT DISTINCT FROM", node[1]));
      return;
    case Kind::select:
      // WITH TIES holds its own count.
      if (node[slot::kLimit].is(Kind::literal, "ALL") && !m::mentions(node[slot::Extra::tail].text, "TIES"))
        node[slot::kLimit] = m::literal(m::kGreatestLimit);
      return;
    case Kind::table:
      if (node[1].is(Kind::indexed_by))
        node[1] =
            m::make(Kind::keyword, fmt::format("FORCE INDEX ({})", m::quote_name(node[1].text, syntax())));
      if (node[1].is(Kind::keyword, "NOT INDEXED")) node[1].text = "USE INDEX ()";
      return;
    // A query could read a temporary table only once, and no view could.
    case Kind::create_table:
    case Kind::create_table_as:
    case Kind::create_view: return node.label.clear();
    // MariaDB takes an alias only in the form for several tables.
    case Kind::delete_from: node.label = node[1].label; return;
    case Kind::command:
      if (!node.label.empty())
        node = m::make(Kind::raw, fmt::format("{} ON {}", m::print(node, syntax()),
                                              m::quote_name(node.label, syntax())));
      return;
    default: return;
  }
}

void adapt(Node& statement) {
  int unnamed = 0;
  m::walk(statement, [&](Node& node) {
    if (node.is(Kind::insert) || node.is(Kind::update)) return spell_change(node);
    m::standardise_node(node, unnamed);
    spell_own_way(node);
  });
}

}  // namespace

const m::Syntax& syntax() {
  static constexpr m::Syntax kSyntax = {.name_quotes = "`",
                                        .string_quotes = "'\"",
                                        .escapes = "\\\\''\"\"n\nr\rt\tb\bZ\x1a",
                                        .comment_marks = "#",
                                        .dashes_need_space = true,
                                        .nests_blocks = true,
                                        .keywords = kKeywords,
                                        .strings_can_name = false,
                                        .parameter_marks = "?@",
                                        .operators = kOperators,
                                        .not_precedence = 4,
                                        .test_precedence = 5,
                                        .chains_comparisons = false,
                                        .intersect_binds_tighter = true,
                                        .is_open_ended = true,
                                        .has_hints = true,
                                        .has_rollup_suffix = true,
                                        .has_date_literals = true,
                                        .adapt = adapt};
  return kSyntax;
}

}  // namespace emifuzz::oracles::sql::mysql
