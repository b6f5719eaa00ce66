#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {
namespace {

using Names = std::vector<std::string_view>;

std::string_view name_of_call(const Node& call) {
  if (is_window_call(call)) return "window-function";
  const std::optional<Role> role = role_of(call);
  if (!role) return "other-function";
  if (mentions(call.text, "likel")) return "likelihood";
  switch (*role) {
    case Role::math: return "math-function";
    case Role::date: return "date-function";
    case Role::json:
    case Role::json_builder: return "json-function";
    case Role::extreme: return "min-max";
    default: return is_aggregate(*role) ? "aggregate" : "scalar-function";
  }
}

std::string_view name_of_operator(const Node& binary) {
  if (binary.text == "AND") return "and";
  if (binary.text == "OR") return "or";
  if (binary.text.starts_with("IS")) return is_truth_literal(binary[1]) ? "is-true" : "is";
  if (binary.text.starts_with("->")) return "json-arrow";
  if (is_range_operator(binary.text)) return "range";
  return is_comparison_operator(binary.text) ? "equality" : "arithmetic";
}

std::string_view name_of_join(const Node& join) {
  if (mentions(join.text, "ASOF")) return "asof-join";
  if (mentions(join.text, "SEMI") || mentions(join.text, "ANTI")) return "semi-join";
  if (mentions(join.text, "LEFT")) return "left-join";
  if (mentions(join.text, "RIGHT")) return "right-join";
  return mentions(join.text, "FULL") ? "full-join" : "inner-join";
}

/// Says whether a number is near or past the limit of the integers that a double holds exactly.
bool is_large_number(const Node& literal) {
  return literal.text.size() > 3 &&
         std::abs(std::strtod(literal.text.c_str() + (literal.text.starts_with('\'') ? 1 : 0), nullptr)) >=
             1e14;
}

std::string_view name_of_node(const Node& node) {
  switch (node.kind) {
    case Kind::raw:
    case Kind::opaque:
    case Kind::opaque_table:
    case Kind::opaque_query: return "unparsed";
    case Kind::grouping: return "grouping-sets";
    case Kind::parameter: return "parameter";
    case Kind::literal: return is_large_number(node) ? "large-number" : "";
    case Kind::column: return node.text == "rowid" ? "rowid" : "";
    case Kind::column_definition:
      return node.label == "INTEGER" &&
                     any_node(node, [](const Node& rule) { return rule.is(Kind::key, "PRIMARY KEY"); })
                 ? "rowid"
                 : "";
    case Kind::unary: return node.text == "NOT" ? "not" : "arithmetic";
    case Kind::binary: return name_of_operator(node);
    case Kind::postfix: return "is";
    case Kind::like: return mentions(node.text, "MATCH") ? "match" : "like";
    case Kind::between: return "between";
    case Kind::in_list: return "in-list";
    case Kind::in_query: return node.text.ends_with("IN") ? "in-subquery" : "any-all";
    case Kind::exists: return "exists";
    case Kind::subquery: return "scalar-subquery";
    case Kind::case_of: return "case";
    case Kind::cast: return node.label == "TRY_" ? "try-cast" : "cast";
    case Kind::collate: return "collate-operator";
    case Kind::call: return name_of_call(node);
    case Kind::frame: return "window-frame";
    case Kind::ordering: return node.text == "DESC" ? "descending" : "";
    case Kind::with: return node.text.empty() ? "cte" : "recursive-cte";
    case Kind::compound: return node.text == "UNION ALL" ? "union-all" : "set-operation";
    case Kind::core: return node.text.empty() ? "" : "distinct";
    case Kind::table_call: return "table-function";
    case Kind::derived: return node.text.empty() ? "from-subquery" : "lateral";
    case Kind::join: return name_of_join(node);
    case Kind::indexed_by: return "indexed-by";
    case Kind::keyword:
      return node.text == "WITHOUT ROWID"        ? "without-rowid"
             : node.text == "STRICT"             ? "strict"
             : node.text.starts_with("ENGINE")   ? "storage-engine"
             : node.text.starts_with("NOT NULL") ? "not-null"
                                                 : "";
    case Kind::create_table:
    case Kind::create_table_as: return "create-table";
    case Kind::create_partition: return "partition";
    case Kind::create_virtual:
      return node.label.starts_with("fts")     ? "fts"
             : node.label.starts_with("rtree") ? "rtree"
                                               : "virtual-table";
    case Kind::create_index: return "index";
    case Kind::create_view: return "view";
    case Kind::create_trigger: return "trigger";
    case Kind::add_column: return "add-column";
    case Kind::key: return "key";
    case Kind::check: return "check";
    case Kind::default_value: return "default";
    case Kind::collation: return "column-collation";
    case Kind::generated: return "generated-column";
    case Kind::references: return "foreign-key";
    case Kind::insert: return "insert";
    case Kind::upsert: return "upsert";
    case Kind::update: return "update";
    case Kind::delete_from: return "delete";
    case Kind::command:
      return node.text.starts_with("ANALYZE") ? "analyze"
             : node.text == "REINDEX"         ? "reindex"
                                              : "maintenance";
    default: return "";
  }
}

/// Adds the constructs that show in the children of a node, and not in its kind.
void add_clauses(const Node& node, Names& names) {
  const auto add_if = [&](bool condition, std::string_view name) {
    if (condition) names.push_back(name);
  };
  if (node.is(Kind::select)) {
    add_if(node[slot::kOrderBy].present(), "order-by");
    add_if(node[slot::kLimit].present(), "limit");
    add_if(mentions(node[slot::Extra::tail].text, "TIES"), "with-ties");
  } else if (node.is(Kind::core)) {
    add_if(node[slot::kGroupBy].present(), "group-by");
    add_if(node[slot::kHaving].present(), "having");
    add_if(node[slot::Extra::distinct_on].present(), "distinct-on");
    add_if(node[slot::Extra::qualify].present(), "qualify");
    add_if(node[slot::Extra::hints].present(), "hints");
  } else if (node.is(Kind::join)) {
    add_if(node[slot::kUsing].present() || node.text.starts_with("NATURAL"), "using");
    add_if(node[slot::kRight].is(Kind::join), "nested-join");
  } else if (node.is(Kind::call)) {
    add_if(node[slot::kFilter].present(), "filter");
    add_if(node[slot::kArgumentOrder].present(), "ordered-aggregate");
    add_if(!node.label.empty(), "distinct-aggregate");
  } else if (node.is(Kind::create_table)) {
    for (const Node& rule : node[slot::kConstraints].kids) {
      const auto is_its_integer = [&](const Node& column) {
        return column.label == "INTEGER" && column.text == rule[0][0][0].text;
      };
      add_if(rule.is(Kind::key, "PRIMARY KEY") && rule[0].kids.size() == 1 &&
                 any_node(node[slot::kColumns], is_its_integer),
             "rowid");
    }
  } else if (node.is(Kind::create_index)) {
    add_if(contains(node[slot::kIndexWhere], Kind::column), "partial-index");
    add_if(!node.label.empty(), "key");
    for (const Node& term : node[slot::kIndexTerms].kids) {
      const Node& indexed = term[0].is(Kind::collate) ? term[0][0] : term[0];
      add_if(!indexed.is(Kind::column) && !indexed.is(Kind::literal), "expression-index");
      add_if(term.text == "DESC", "descending-index");
    }
  } else if (node.is_expression()) {
    add_if(std::ranges::any_of(node.kids, [](const Node& kid) { return kid.is(Kind::row); }), "row-value");
  }
}

}  // namespace

std::vector<std::string_view> constructs_in(const Node& statement, const Language& language) {
  Names names;
  if (statement.is(Kind::select)) names.emplace_back("select");
  walk(statement, [&](const Node& node) {
    if (const std::string_view name = name_of_node(node); !name.empty()) names.push_back(name);
    add_clauses(node, names);
    if (node.is(Kind::table) && language.is_internal_table(node.text) &&
        !language.statistics_prefix.empty() && node.text.starts_with(language.statistics_prefix))
      names.emplace_back("edited-statistics");
  });
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace emifuzz::mutators::sql
