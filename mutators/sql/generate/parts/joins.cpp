#include <algorithm>
#include <array>
#include <utility>

#include "mutators/sql/generate/generator.h"
#include "mutators/sql/transform/polarity.h"
#include "mutators/sql/transform/predicates.h"

namespace emifuzz::mutators::sql {
namespace {

std::vector<std::string> names_of(const std::vector<Column>& columns) {
  std::vector<std::string> names;
  for (const Column& item : columns) {
    if (!item.hidden) names.push_back(item.name);
  }
  return names;
}

Sort sort_of_name(const std::string& name, const Visible& visible) {
  for (const Reference& reference : visible.columns)
    if (reference.column.text == name) return reference.type.sort;
  return Sort::any;
}

}  // namespace

std::string JoinGenerator::join_operator() {
  static constexpr std::array kOperators = {",",         "JOIN",       "CROSS JOIN",
                                            "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"};
  const std::array weights = {
      12,
      30,
      8,
      policy_.left_join,
      dialect_.has(OptionalSyntax::full_join) ? policy_.right_join / 2 : policy_.right_join,
      dialect_.has(OptionalSyntax::full_join) ? policy_.right_join / 2 : 0};
  return kOperators.at(random_.weighted(weights));
}

FromClause JoinGenerator::from(const Visible* outer, int items, bool nested) {
  FromClause all = from_item(outer, {}, nested);
  for (int left = items - 1; left > 0; --left) {
    const bool nests = !nested && percent(policy_.nested_join);
    join(all, nests ? from(outer, 2, true) : from_item(outer, all.visible, nested), outer);
    if (nests) --left;
  }
  // A merged column is at its most interesting under its bare name, wherever that is not ambiguous.
  for (const std::string& name : all.names) {
    const auto holders = std::ranges::count_if(
        all.visible.columns, [&](const Reference& reference) { return reference.column.text == name; });
    if (nested || holders <= 1 || std::ranges::count(all.names, name) != 1) continue;
    Reference merged{column("", name), kUnknownType};
    merged.type.sort = sort_of_name(name, all.visible);
    all.visible.columns.insert(all.visible.columns.end(), 2, merged);
  }
  all.visible.outer = outer;
  return all;
}

void JoinGenerator::other_join(FromClause& left, FromClause right, const Visible* outer) {
  const bool is_nearest = dialect_.has(OptionalSyntax::asof_join) && percent(40);
  Node node = make(Kind::join,
                   is_nearest ? (percent(5) ? "ASOF FULL JOIN" : one_of({"ASOF JOIN", "ASOF LEFT JOIN"}))
                              : one_of({"SEMI JOIN", "ANTI JOIN"}),
                   std::move(left.tree), std::move(right.tree));
  Visible both = left.visible;
  both.append(right.visible);
  both.outer = outer;
  if (is_nearest) {
    // Each side of each comparison must read one of the tables.
    for (int tries = 6; tries > 0; --tries) {
      Node comparison = predicates().join_comparison(left.visible, right.visible);
      if (!contains(comparison[0], Kind::column) || !contains(comparison[1], Kind::column)) continue;
      comparison.text = node[slot::kOn].present() ? "=" : one_of({">=", ">=", ">", "<=", "<"});
      node[slot::kOn] = conjoin(std::move(node[slot::kOn]), std::move(comparison));
      if (percent(60)) break;
    }
    if (!node[slot::kOn].present()) node.text = "CROSS JOIN";
    left.visible = std::move(both);
    left.names.insert(left.names.end(), right.names.begin(), right.names.end());
  } else {
    node[slot::kOn] = join_condition(node, left, right, both);
  }
  left.tree = std::move(node);
}

void JoinGenerator::join(FromClause& left, FromClause right, const Visible* outer) {
  if (policy_.other_joins > 0 && !is_lateral(right.tree) && percent(policy_.other_joins))
    return other_join(left, std::move(right), outer);
  Node node = make(Kind::join, join_operator(), std::move(left.tree), std::move(right.tree));
  if (is_lateral(node[slot::kRight]) && !is_inner_join(node)) node.text = "LEFT JOIN";
  std::vector<std::string> shared;
  bool all_unambiguous = true;
  for (const std::string& name : right.names) {
    const bool once = std::ranges::count(left.names, name) == 1 &&
                      std::ranges::count(right.names, name) == 1 &&
                      sort_of_name(name, left.visible) == sort_of_name(name, right.visible);
    if (once) shared.push_back(name);
    all_unambiguous &= once || std::ranges::count(left.names, name) == 0;
  }
  Visible both = left.visible;
  both.append(right.visible);
  both.outer = outer;

  if (node.text != "," && !shared.empty() && percent(policy_.using_join)) {
    if (all_unambiguous && percent(35)) {
      node.text = "NATURAL " + node.text;
    } else {
      random_.shuffle(shared);
      shared.resize(std::min<std::size_t>(shared.size(), percent(20) ? 2 : 1));
      node[slot::kUsing] = list_of();
      for (const std::string& name : shared) node[slot::kUsing].kids.push_back(make(Kind::name, name));
    }
    for (const std::string& name : shared) std::erase(right.names, name);
  } else if (Node key = predicates().key_equality(left.visible, right.visible); key.present()) {
    if (node.text == ",") node.text = "JOIN";
    node[slot::kOn] =
        percent(25) ? binary(std::move(key), "AND", predicates().predicate(both, 1)) : std::move(key);
  } else if (node.text != "," && percent(node.text == "CROSS JOIN" ? 40 : 82)) {
    node[slot::kOn] = join_condition(node, left, right, both);
  }
  left.tree = std::move(node);
  left.visible = std::move(both);
  left.names.insert(left.names.end(), right.names.begin(), right.names.end());
}

Node JoinGenerator::join_condition(const Node& join, const FromClause& left, const FromClause& right,
                                   const Visible& both) {
  const bool needs_equality = join.text == "FULL JOIN" && !dialect_.has(OptionalSyntax::free_full_join);
  const bool may_nest = is_inner_join(join) || dialect_.has(OptionalSyntax::free_outer_join);
  const int held_back = may_nest ? 0 : std::exchange(statement_.subqueries_left, 0);
  Node condition = needs_equality || percent(55) ? predicates().join_comparison(left.visible, right.visible)
                                                 : predicates().predicate(both, 1);
  if (needs_equality) condition.text = "=";
  if (percent(14))
    condition =
        binary(condition, needs_equality || percent(65) ? "AND" : "OR", predicates().predicate(both, 1));
  statement_.subqueries_left += held_back;
  return condition;
}

FromClause JoinGenerator::table_item(const Table& chosen, const std::string& alias, bool nested) {
  FromClause item{table(chosen.name, alias), {}, names_of(chosen.columns)};
  item.visible.add_table(chosen, alias, catalog_, !nested && percent(25));
  if (chosen.definition.label.starts_with("fts") && percent(50)) {
    // MATCH is valid only as a plain condition of its own table, so it gets a query to itself.
    Node match = make(Kind::like, "MATCH", column("", chosen.name),
                      string_literal(one_of({"a", "a*", "a OR b", "1", "ab", "a b", R"("a b")", "a NOT b",
                                             "c0:a", "c1:1 OR a*", "^a", "1 AND a*", R"("1 0")"})));
    item = {derived(query(core({make(Kind::star)}, table(chosen.name), std::move(match))), alias),
            {},
            item.names};
    item.visible.add_columns(chosen.columns, alias);
  }
  if (!chosen.ordinary() || !language_.has(Capability::index_hints) || !percent(5)) return item;
  item.tree[1] = make(Kind::keyword, "NOT INDEXED");
  for (const Node& index : catalog_.indexes()) {
    const bool usable =
        same_name(index[slot::kIndexedTable].text, chosen.name) && !index[slot::kIndexWhere].present();
    if (usable && percent(70)) item.tree[1] = make(Kind::indexed_by, index.text);
  }
  return item;
}

FromClause JoinGenerator::from_item(const Visible* outer, const Visible& left, bool nested) {
  const std::string alias = statement_.new_alias();
  const auto item_of = [&](Node tree, const std::vector<Column>& columns) {
    FromClause item{std::move(tree), {}, names_of(columns)};
    item.visible.add_columns(columns, alias);
    return item;
  };
  if (!statement_.ctes.empty() && percent(55)) {
    const StatementState::Cte& chosen = random_.pick(statement_.ctes);
    return item_of(table(chosen.name, alias), chosen.columns);
  }
  const auto is_list = [](const Reference& each) { return each.type.sort == Sort::list; };
  if (std::ranges::any_of(left.columns, is_list) && percent(30)) {
    Node elements =
        make(Kind::table_call, "unnest", list_of(expressions().operand_of(Sort::list, {left.columns}, 0)));
    elements.label = "elements";
    elements.set(slot::Extra::column_aliases, list_of(make(Kind::name, "c0")));
    return item_of(labelled(make(Kind::derived, "LATERAL", select_all(std::move(elements))), alias),
                   {{"c0", {.sort = Sort::integer}}});
  }
  if (!left.columns.empty() && percent(if_subquery(policy_.lateral))) {
    const Visible before{left.columns, {}, outer};
    GeneratedQuery inner = queries().subquery({.outer = &before, .named = true});
    return item_of(labelled(make(Kind::derived, "LATERAL", std::move(inner.tree)), alias), inner.columns);
  }
  if (percent(if_subquery(policy_.from_subquery))) {
    GeneratedQuery inner = queries().subquery(
        {.outer = percent(30) && dialect_.has(OptionalSyntax::correlated_from) ? outer : nullptr,
         .named = true});
    return item_of(derived(std::move(inner.tree), alias), inner.columns);
  }
  if (catalog_.tables().empty()) {
    GeneratedQuery inner = queries().constant_arm({.named = true}, nullptr);
    return item_of(derived(query(std::move(inner.tree)), alias), inner.columns);
  }
  if (percent(policy_.table_functions)) {
    const std::string_view name = one_of({"json_each", "json_tree"});
    Node tree = make(Kind::table_call, name, list_of(expressions().json_document({left.columns})));
    const Type type = {Affinity::blob, Collation::binary, false, true};
    return item_of(labelled(std::move(tree), alias), {{"key", type}, {"value", type}, {"atom", type}});
  }
  return table_item(random_.pick(catalog_.tables()), alias, nested);
}

}  // namespace emifuzz::mutators::sql
