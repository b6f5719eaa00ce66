#include "mutators/sql/types/sort_limits.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <span>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/layout.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::string_view kIllTyped = "a type, or a mixture of types, that we do not know to be exact";

bool fits_its_subquery(const Node& left, const Node& select, const Analysis& analysis) {
  const auto fits = [&](const Node& term, const Output& output) {
    return common_sort(analysis.at(term).type.sort, output.type.sort) != Sort::other;
  };
  return std::ranges::equal(left.is(Kind::row) ? std::span(left.kids) : std::span(&left, 1),
                            analysis.at(select).outputs, fits);
}

bool merges_unlike_columns(const Scope& scope) {
  for (const Source* source : scope.sources) {
    for (const std::string& name : source->merged) {
      const Column* own = find_column(source->columns, name);
      const Column* first = scope.resolve("", name).column;
      if (own == nullptr || first == nullptr || own->type.sort != first->type.sort) return true;
    }
  }
  return false;
}

/// Such a core gives one row at most, and without its HAVING one for each row of its FROM.
bool is_grouped_by_having_alone(const Node& core, const Analysis& analysis) {
  return core[slot::kHaving].present() && !core[slot::kGroupBy].present() &&
         !any_node(core[slot::kResults], [&](const Node& node) {
           return is_aggregate_call(node) && analysis.enclosing(node, Kind::core) == &core;
         });
}

/// PostgreSQL names a result after its function, or after the column or type in its CAST, CASE or subquery.
bool may_be_named(const Node& result, const std::string& name) {
  if (result.is(Kind::call)) return same_name(result.text, name);
  return (result.is(Kind::cast) || result.is(Kind::case_of) || result.is(Kind::subquery)) &&
         any_node(result, [&](const Node& node) {
           return same_name(node.is(Kind::result) ? node.label : node.text, name);
         });
}

/// Says whether the node has a part that the relations which need types were not written for.
bool has_rarer_syntax(const Node& node) {
  if (node.is(Kind::join)) return !is_plain_join(node);
  if (node.is(Kind::compound)) return node.text.ends_with(" ALL") && node.text != "UNION ALL";
  if (node.is(Kind::literal, "ALL") || node.is(Kind::literal, kGreatestLimit)) return true;
  return is_opaque(node) || node.is(Kind::grouping) || node.is(Kind::table_call) ||
         (node.is(Kind::core) && node.label == kUnwritten) ||
         (!is_sequence(node.kind) && node.kids.size() > slot_count(node.kind));
}

std::string_view why_types_are_unknown(const Site& site, const Analysis& analysis) {
  const Node& node = *site.node;
  const bool is_limit = node.is_expression() && site.parent->is(Kind::select);
  if (has_rarer_syntax(node) && !is_limit) return "syntax that only some relations know";
  if (node.is(Kind::collate)) return "a collation";
  const bool is_condition =
      node.is_expression() && (site.parent->is(Kind::core) || site.parent->is(Kind::join));
  if (is_condition && common_sort(site.type.sort, Sort::boolean) != Sort::boolean) return kIllTyped;
  if (node.is(Kind::in_query) && !fits_its_subquery(node[0], node[1], analysis)) return kIllTyped;
  if (node.is(Kind::row) && !site.parent->is(Kind::values) &&
      !analysis.language().has(Capability::standard_rows))
    return "a row value, in which NULL is not unknown";
  if (!site.has_exact_outputs) return "* over a USING join, or over columns that are not known";
  return node.is(Kind::core) && site.scope != nullptr && merges_unlike_columns(*site.scope) ? kIllTyped : "";
}

/// An expression that is written like a key is NULL in the sets without that key. If other keys hold all its
/// columns, it is valid in another spelling too, and then has another value.
bool has_key_that_goes_by_spelling(const Node& core, const Analysis& analysis) {
  if (!contains(core[slot::kGroupBy], Kind::grouping)) return false;
  std::vector<const Node*> keys;
  const auto add = [&](const auto& self, const Node& term) -> void {
    if (term.is(Kind::list) || term.is(Kind::grouping) || term.is(Kind::row)) {
      for (const Node& part : term.kids) self(self, part);
    } else if (const auto place = analysis.output_named(term, core, /*alias_first=*/false); !place) {
      keys.push_back(&term);
    } else if (const Node* result = analysis.at(core).outputs[*place].expression) {
      keys.push_back(result);
    }
  };
  add(add, core[slot::kGroupBy]);
  return std::ranges::any_of(keys, [&](const Node* key) {
    const auto is_only_in_this_key = [&](const Node& node) {
      const Source* source = node.is(Kind::column) ? analysis.at(node).binding.source : nullptr;
      return source != nullptr && source->owner == &core &&
             std::ranges::none_of(keys, [&](const Node* other) {
               return *other != *key && any_node(*other, [&](const Node& part) {
                 return part.is(Kind::column) && same_name(part.text, node.text);
               });
             });
    };
    return !key->is(Kind::column) &&
           (analysis.language().has(Capability::bare_columns) || !any_node(*key, is_only_in_this_key));
  });
}

std::string_view why_clauses_are_unknown(const Node& node, const Analysis& analysis) {
  if (node.is(Kind::core) && is_grouped_by_having_alone(node, analysis))
    return "HAVING with neither GROUP BY nor an aggregate result";
  if (node.is(Kind::core) && has_key_that_goes_by_spelling(node, analysis))
    return "a key of a grouping set that follows from the other keys";
  if (node.is(Kind::select) && may_order_by_implicit_name(node, analysis))
    return "ORDER BY a name that a result may have too";
  // In a tree, all set operators bind alike.
  if (analysis.language().syntax.intersect_binds_tighter && node.is(Kind::compound) &&
      node.text.starts_with("INTERSECT") && node[0].is(Kind::compound) &&
      !node[0].text.starts_with("INTERSECT"))
    return "INTERSECT after another set operator";
  return "";
}

std::string with_type(const Column& column) {
  return column.name + (column.declared.empty() ? "" : " " + column.declared);
}

/// Names the innermost expression, or else the result column, that has no sort.
Hazard ill_typed_part(const Analysis& analysis) {
  for (const Site& site : std::views::reverse(analysis.sites())) {
    if (site.type.sort != Sort::other) continue;
    return {kIllTyped, site.binding.column != nullptr ? with_type(*site.binding.column)
                                                      : excerpt(print(*site.node, kNotation))};
  }
  for (const Site& site : std::views::reverse(analysis.sites())) {
    for (const Output& output : site.outputs) {
      if (output.type.sort != Sort::other) continue;
      return {kIllTyped, output.expression == nullptr ? with_type(*output.binding.column)
                                                      : excerpt(print(*site.node, kNotation))};
    }
  }
  return {};
}

/// The analysis matches names in any case, and an engine that folds names tells "A" from a.
Hazard names_that_differ_in_case(const Analysis& analysis) {
  // Tables and columns have their names apart.
  std::array<std::map<std::string, std::string_view>, 2> seen;
  Hazard found;
  const auto note = [&](bool of_table, const std::string& name) {
    if (seen.at(of_table ? 1 : 0).try_emplace(lower(name), name).first->second != name)
      found = {"names that differ only in case", name};
  };
  for (const Site& site : analysis.sites()) {
    const Node& node = *site.node;
    if (node.is(Kind::column) || node.is(Kind::name) || node.is(Kind::named_window)) note(false, node.text);
    if (node.is(Kind::result)) note(false, node.label);
    if (node.is(Kind::cte) || node.is(Kind::table)) note(true, node.text);
    if (node.is(Kind::column) || node.is(Kind::star) || node.is(Kind::table) || node.is(Kind::derived))
      note(true, node.label);
    if (node.is(Kind::table) && site.binding.source != nullptr)
      for (const Column& column : site.binding.source->columns) note(false, column.name);
  }
  return found;
}

}  // namespace

/// ORDER BY prefers the name of a result to that of a column.
bool may_order_by_implicit_name(const Node& select, const Analysis& analysis) {
  for (const Node& term : select[slot::kOrderBy].kids) {
    if (!term[0].is(Kind::column) || !term[0].label.empty()) continue;
    for (const Output& output : analysis.at(select).outputs)
      if (output.name.empty() && output.expression != nullptr &&
          may_be_named(*output.expression, term[0].text))
        return true;
  }
  return false;
}

bool is_well_typed(const Node& part, const Analysis& analysis) {
  return !any_node(part, [&](const Node& node) {
    const Site& site = analysis.at(node);
    const auto has_no_sort = [](const Output& output) { return output.type.sort == Sort::other; };
    return site.type.sort == Sort::other || analysis.is_unresolved(node) ||
           std::ranges::any_of(site.outputs, has_no_sort) || !why_types_are_unknown(site, analysis).empty();
  });
}

Limit sort_limit_in(const Analysis& analysis) {
  const auto at = [](Understanding understanding, std::string_view reason, const Site& site) {
    return Limit{understanding, {reason, excerpt(print(*site.node, kNotation))}};
  };
  for (const Site& site : analysis.sites())
    if (const std::string_view reason = why_clauses_are_unknown(*site.node, analysis); !reason.empty())
      return at(Understanding::text, reason, site);
  if (Hazard hazard = analysis.language().syntax.folds_names ? names_that_differ_in_case(analysis) : Hazard();
      !hazard.empty())
    return {Understanding::text, std::move(hazard)};
  if (Hazard hazard = ill_typed_part(analysis); !hazard.empty())
    return {Understanding::clauses, std::move(hazard)};
  for (const Site& site : analysis.sites()) {
    if (const std::string_view reason = why_types_are_unknown(site, analysis); !reason.empty())
      return at(Understanding::clauses, reason, site);
    // Whether an alias or a column is meant differs between engines, and between clauses.
    if (analysis.is_unresolved(*site.node))
      return at(Understanding::clauses, "a result's alias within an expression", site);
  }
  return {};
}

}  // namespace emifuzz::mutators::sql
