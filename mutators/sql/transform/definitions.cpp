#include "mutators/sql/transform/definitions.h"

#include <algorithm>
#include <array>

#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/meaning/windows.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/transform/equivalences.h"
#include "mutators/sql/transform/polarity.h"
#include "mutators/sql/transform/predicates.h"
#include "mutators/sql/transform/restructure.h"
#include "mutators/sql/types/sort_limits.h"

namespace emifuzz::mutators::sql {
namespace {

/// What a name without a qualifier stands for in a part of FROM. The value is absent if the part lacks the
/// name.
struct MergedColumn {
  Node value;
  Sort sort = Sort::any;
  /// The value is that of the leftmost column of the name.
  bool is_leftmost = true;
};

MergedColumn column_named(const Node& from, const std::string& name, const Analysis& analysis) {
  if (!from.is(Kind::join)) {
    const Source& source = *analysis.at(from).binding.source;
    const Column* own = find_column(source.columns, name);
    return own == nullptr || own->hidden ? MergedColumn()
                                         : MergedColumn{column(source.name, own->name), own->type.sort};
  }
  MergedColumn left = column_named(from[slot::kLeft], name, analysis);
  MergedColumn right = column_named(from[slot::kRight], name, analysis);
  if (!left.value.present() || !right.value.present()) return left.value.present() ? left : right;
  if (mentions(from.text, "FULL")) return {call("coalesce", left.value, right.value), left.sort, false};
  return mentions(from.text, "RIGHT") ? MergedColumn{right.value, right.sort, false} : left;
}

/// With affinities, a column that may come from the right has neither side's affinity for sure.
bool is_usable(const MergedColumn& merged, const Analysis& analysis) {
  return analysis.has_sorts() ? has_one_spelling(merged.sort) : merged.is_leftmost;
}

bool spell_conditions_out(Node& from, const Analysis& analysis, std::vector<std::string>& merged) {
  if (!from.is(Kind::join))
    return !analysis.at(from).binding.source->name.empty() && !analysis.at(from).binding.source->is_open;
  const Node& join = *analysis.at(from).node;
  if (!is_plain_join(join) || !spell_conditions_out(from[slot::kLeft], analysis, merged) ||
      !spell_conditions_out(from[slot::kRight], analysis, merged))
    return false;
  std::vector<std::string> names;
  for (const Node& name : std::exchange(from[slot::kUsing], {}).kids) names.push_back(name.text);
  if (from.text.starts_with("NATURAL ")) {
    from.text.erase(0, from.text.find(' ') + 1);
    for (const Source* source : analysis.at(join).scope->sources)
      for (const std::string& name : source->merged)
        if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  for (const std::string& name : names) {
    MergedColumn left = column_named(join[slot::kLeft], name, analysis);
    MergedColumn right = column_named(join[slot::kRight], name, analysis);
    if (!left.value.present() || !right.value.present()) continue;
    if (!is_usable(left, analysis) || !is_usable(right, analysis) || left.sort != right.sort) return false;
    from[slot::kOn] =
        conjoin(std::move(from[slot::kOn]), binary(std::move(left.value), "=", std::move(right.value)));
    merged.push_back(lower(name));
  }
  return true;
}

using KeySet = std::vector<const Node*>;
constexpr std::size_t kMostSets = 32;

/// Returns the sets of keys that a term of GROUP BY stands for, or none if they are too many.
std::vector<KeySet> sets_of(const Node& term) {
  if (!term.is(Kind::grouping) && !term.is(Kind::row) && !term.is(Kind::list)) return {{&term}};
  std::vector<KeySet> sets;
  if (term.text != "GROUPING SETS") sets.emplace_back();
  for (const Node& kid : term.kids) {
    const std::vector<KeySet> inner = sets_of(kid);
    // ROLLUP extends its longest set, and CUBE every one. Both keep the sets that they had.
    const std::vector<KeySet> stems = term.text == "GROUPING SETS" ? std::vector<KeySet>(1)
                                      : term.text == "ROLLUP"      ? std::vector<KeySet>{sets.back()}
                                                                   : sets;
    if (term.text.empty()) sets.clear();
    for (const KeySet& stem : stems) {
      for (const KeySet& more : inner) {
        KeySet& set = sets.emplace_back(stem);
        set.insert(set.end(), more.begin(), more.end());
      }
    }
    if (inner.empty() || sets.size() > kMostSets) return {};
  }
  return sets;
}

/// Gives the keys outside `set` their NULL, and GROUPING its value.
void specialise(Node& node, const KeySet& set, const KeySet& all, const Analysis& analysis) {
  const auto is_in = [&](const KeySet& keys, const Node& reference) {
    const Binding& binding = analysis.at(reference).binding;
    return std::ranges::any_of(
        keys, [&](const Node* key) { return analysis.at(*key).binding.column == binding.column; });
  };
  if (node.is(Kind::call, "grouping") || node.is(Kind::call, "grouping_id")) {
    std::int64_t bits = 0;
    for (const Node& key : node[slot::kArguments].kids)
      bits = (2 * bits + (is_in(set, key) ? 0 : 1)) & INT32_MAX;
    node = integer(bits);
  } else if (node.is(Kind::column) && is_in(all, node) && !is_in(set, node)) {
    // This NULL has the key's type.
    node = call("min", case_when(literal("FALSE"), node, {}));
  } else if (!is_aggregate_call(node)) {
    for (Node& kid : node.kids) specialise(kid, set, all, analysis);
  }
}

std::string_view collation_of(const Node& operand, const Analysis& analysis) {
  if (operand.is(Kind::collate)) return operand.text;
  const Column* own = analysis.at(operand).binding.column;
  return own != nullptr ? std::string_view(own->collation) : "";
}

}  // namespace

std::optional<Node> using_as_on(const Node& core, const Analysis& analysis) {
  const auto is_star = [](const Node& item) { return item.is(Kind::star); };
  std::optional<Node> spelled =
      std::ranges::any_of(core[slot::kResults].kids, is_star) ? without_stars(core, analysis) : core;
  std::vector<std::string> merged;
  if (!spelled || any_node(core, is_opaque) ||
      !spell_conditions_out((*spelled)[slot::kFrom], analysis, merged) || merged.empty())
    return std::nullopt;
  bool is_clear = true;
  const auto qualify = [&](const auto& self, Node& node, bool is_in_from) -> void {
    const Source* source = node.is(Kind::column) && node.id != 0 && node.label.empty()
                               ? analysis.at(node).binding.source
                               : nullptr;
    if (source != nullptr && source->owner == &core && std::ranges::count(merged, lower(node.text)) != 0) {
      MergedColumn meant = column_named(core[slot::kFrom], node.text, analysis);
      // In FROM the name means the merge so far, and a subquery may have a table with the qualifier's name.
      is_clear &= !is_in_from && analysis.enclosing(node, Kind::core) == &core && is_usable(meant, analysis);
      node = std::move(meant.value);
      return;
    }
    if (node.is(Kind::result) && node.label.empty() && node[0].is(Kind::column) && analysis.has_sorts())
      node.label = node[0].text;
    for (Node& kid : node.kids)
      self(self, kid, is_in_from || (&node == &*spelled && &kid == &node[slot::kFrom]));
  };
  qualify(qualify, *spelled, false);
  return is_clear ? spelled : std::nullopt;
}

std::vector<Node> grouping_sets_apart(const Node& core, const Analysis& analysis, bool total_needs_rows) {
  const std::vector<KeySet> sets = sets_of(core[slot::kGroupBy]);
  KeySet all;
  for (const KeySet& set : sets) all.insert(all.end(), set.begin(), set.end());
  const auto is_own_column = [&](const Node* key) {
    return key->is(Kind::column) && !analysis.is_unresolved(*key) && !analysis.at(*key).binding.coalesced;
  };
  const auto is_unclear = [&](const Node& node) {
    return analysis.is_unresolved(node) || node.is(Kind::select) ||
           (node.is(Kind::star) && analysis.at(node).parent == &core[slot::kResults]);
  };
  if (!std::ranges::all_of(all, is_own_column) || any_node(core[slot::kResults], is_unclear) ||
      any_node(core[slot::kHaving], is_unclear) || any_node(core[slot::kFrom], merges_columns))
    return {};
  std::vector<Node> cores;
  for (const KeySet& set : sets) {
    Node& part = cores.emplace_back(core);
    for (const auto place : {slot::kResults, slot::kHaving}) specialise(part[place], set, all, analysis);
    part[slot::kGroupBy] = list_of();
    for (const Node* key : set) part[slot::kGroupBy].kids.push_back(*key);
    if (set.empty() && !any_node(part[slot::kResults], is_aggregate_call))
      part[slot::kGroupBy] = list_of(make(Kind::grouping));
    if (set.empty() && total_needs_rows)
      part[slot::kHaving] =
          conjoin(std::move(part[slot::kHaving]), binary(call("count", make(Kind::star)), ">", integer(0)));
  }
  return cores;
}

std::optional<Node> collation_as_folding(const Node& test, const Analysis& analysis) {
  if (!is_comparison(test) && !test.is(Kind::between) && !test.is(Kind::in_list) &&
      !test.is(Kind::call, "contains") && !test.is(Kind::call, "starts_with"))
    return std::nullopt;
  Node folded = test;
  std::vector<Node*> operands;
  for (Node& kid : folded.kids) {
    if (kid.is_expression()) operands.push_back(&kid);
    for (Node& item : kid.kids)
      if (kid.is(Kind::list)) operands.push_back(&item);
  }
  for (const auto& [collation, function] : analysis.language().folding_collations) {
    const auto has_it = [&](const Node* operand) { return collation_of(*operand, analysis) == collation; };
    const auto is_text = [&](const Node* operand) {
      const Node& bare = operand->is(Kind::collate) && has_it(operand) ? (*operand)[0] : *operand;
      return analysis.at(bare).type.sort == Sort::text || (bare.is(Kind::column) && has_it(&bare));
    };
    if (std::ranges::none_of(operands, has_it) || !std::ranges::all_of(operands, is_text)) continue;
    for (Node* operand : operands)
      *operand = call(function, operand->is(Kind::collate) ? (*operand)[0] : *operand);
    return folded;
  }
  return std::nullopt;
}

std::optional<Node> with_other_far_bound(const Node& frame, std::size_t end) {
  const std::string side = end == 0 ? "PRECEDING" : "FOLLOWING";
  const Node& bound = frame[end];
  if (frame.text == "RANGE") return std::nullopt;
  Node other = frame;
  if (bound.text == "UNBOUNDED " + side) {
    other[end] = make(Kind::bound, side, integer(INT64_MAX));
  } else if (bound.text == side && is_integer_literal(bound[0]) && std::stoll(bound[0].text) >= INT32_MAX) {
    other[end] = make(Kind::bound, "UNBOUNDED " + side);
  } else {
    return std::nullopt;
  }
  return other;
}

std::optional<Node> call_as_case(const Node& call, const Analysis& analysis) {
  const std::vector<Node>& arguments = call[slot::kArguments].kids;
  if (arguments.size() != 2) return std::nullopt;
  const Node& first = arguments[0];
  const Node& second = arguments[1];
  const Site& left = analysis.at(first);
  const Site& right = analysis.at(second);
  const bool are_one_enum = left.binding.column != nullptr && right.binding.column != nullptr &&
                            left.binding.column->declared.starts_with("ENUM(") &&
                            left.binding.column->declared == right.binding.column->declared &&
                            analysis.at(call).parent->is(Kind::result);
  // A string or NULL takes its type from its place.
  const bool are_alike = left.type.sort == right.type.sort &&
                         analysis.language().has_one_spelling(left.type.sort) && !first.is(Kind::literal) &&
                         is_replaceable(call, analysis);
  if (!are_one_enum && !are_alike) return std::nullopt;
  if (call.text == "nullif") return case_when(binary(first, "=", second), null_literal(), first);
  if (call.text == "coalesce") return case_when(is_null(first), second, first);
  if (call.text != "greatest" && call.text != "least") return std::nullopt;
  const Node& decides = analysis.language().has(Capability::strict_extremes) ? second : first;
  return case_when(binary(is_null(decides), "OR", binary(second, call.text == "least" ? "<" : ">", first)),
                   second, first);
}

std::optional<Node> quantifier_as_exists(const Node& test, const Analysis& analysis) {
  const auto is_unmovable = [](const Node& node) {
    return is_aggregate_call(node) || is_window_call(node) || node.is(Kind::call, "grouping");
  };
  if (!is_replaceable(test, analysis) || !is_well_typed(test, analysis) || any_node(test[0], is_unmovable) ||
      analysis.uses_aliases() || test[0].is(Kind::subquery))
    return std::nullopt;
  Node names = list_of();
  Node row = make(Kind::row);
  while (row.kids.size() < analysis.at(test[1]).outputs.size()) {
    names.kids.push_back(make(Kind::name, "quantified" + std::to_string(row.kids.size())));
    row.kids.push_back(column("", names.kids.back().text));
  }
  const std::string op = test.text.ends_with("IN") ? "=" : test.text.substr(0, test.text.find(' '));
  Node witness = binary(test[0], op, row.kids.size() == 1 ? row[0] : row);
  // One row decides ALL if it fails the comparison, and the others if it passes.
  if (test.text.ends_with("ALL")) witness = negation(std::move(witness));
  const auto some_row = [&](Node condition) {
    return make(Kind::exists, "",
                make(Kind::select, "", make(Kind::with, "", make(Kind::cte, "quantified", names, test[1])),
                     core({integer(1)}, table("quantified"), std::move(condition))));
  };
  Node value = case_when(some_row(witness), literal(is_existential(test) ? "TRUE" : "FALSE"),
                         literal(is_existential(test) ? "FALSE" : "TRUE"));
  value[slot::kBranches].kids.push_back(make(Kind::when, "", some_row(is_null(witness)), null_literal()));
  return value;
}

std::optional<WindowAndSubquery> window_as_subquery(const Node& call, const Node& core,
                                                    const Analysis& analysis) {
  const Node& item = core[slot::kFrom];
  const auto is_unmovable = [&](const Node& node) {
    return analysis.is_unresolved(node) || node.is(Kind::select) || node.text == "peer" ||
           node.label == "peer";
  };
  if (!item.is(Kind::table) || analysis.at(core).aggregates || any_node(core, is_unmovable) ||
      call[slot::kArgumentOrder].present())
    return std::nullopt;
  const auto under = [](std::string_view qualifier, Node expression) {
    walk(expression, [&](Node& node) {
      if (node.is(Kind::column)) node.label = qualifier;
    });
    return expression;
  };
  Node window = window_of(call, core);
  Node peers = under("peer", core[slot::kWhere]);
  const auto with_own = [&](const Node& key, std::string_view op) {
    return binary(under("peer", key), op, under(visible_name(item), key));
  };
  for (const Node& key : window[slot::kPartitionBy].kids)
    peers = conjoin(std::move(peers), with_own(key, "IS NOT DISTINCT FROM"));
  const auto over_peers = [&](Node value) {
    return make(Kind::subquery, "", query(sql::core({std::move(value)}, labelled(item, "peer"), peers)));
  };

  const Role role = role_of(call).value_or(Role::scalar);
  if (role >= Role::counting && role <= Role::summing && !window[slot::kWindowOrder].present() &&
      !window[slot::kFrame].present()) {
    Node aggregate = under("peer", call);
    aggregate[slot::kOver] = {};
    return WindowAndSubquery{call, over_peers(std::move(aggregate))};
  }
  if ((call.text != "rank" && call.text != "row_number") || window[slot::kWindowOrder].kids.size() != 1)
    return std::nullopt;
  // Unlike the number of a row, its rank is decided among peers too.
  Node& ordering = window[slot::kWindowOrder][0];
  ordering.label = "NULLS LAST";
  const Node& key = ordering[0];
  // A row that is spelled out compares otherwise than it sorts, and IS NULL would look into a stored one.
  if (key.is(Kind::row) || key.is(Kind::call, "row")) return std::nullopt;
  const Node only_own_is_null =
      conjoin(binary(under(visible_name(item), key), "IS NOT DISTINCT FROM", null_literal()),
              binary(under("peer", key), "IS DISTINCT FROM", null_literal()));
  peers = conjoin(std::move(peers),
                  binary(with_own(key, ordering.text == "DESC" ? ">" : "<"), "OR", only_own_is_null));
  Node rank = sql::call("rank");
  rank[slot::kOver] = window;
  return WindowAndSubquery{std::move(rank),
                           binary(over_peers(sql::call("count", make(Kind::star))), "+", integer(1))};
}

}  // namespace emifuzz::mutators::sql
