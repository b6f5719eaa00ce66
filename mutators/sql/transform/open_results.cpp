#include "mutators/sql/transform/open_results.h"

#include <algorithm>

#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/meaning/windows.h"
#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {
namespace {

void add_term(Node& order, const Node& term) {
  if (!order.present()) order = list_of();
  if (std::ranges::none_of(order.kids, [&](const Node& ordering) { return ordering[0] == term; }))
    order.kids.push_back(make(Kind::ordering, "", term));
}

bool depends_on_order(const Node& call, const Analysis& analysis) {
  const Role role = role_of(call).value_or(Role::scalar);
  if (call[slot::kArguments].kids.empty()) return false;
  const Sort sort = analysis.at(call[slot::kArguments][0]).type.sort;
  return role == Role::collecting || role == Role::rounding ||
         (role == Role::summing && (sort == Sort::real || sort == Sort::other));
}

/// Returns what tells the rows of a core apart, as far as it reads them.
std::vector<Node> row_identity(const Node& core, const Analysis& analysis) {
  std::vector<Node> terms;
  if (analysis.at(core).aggregates) {
    for (const Node& key : core[slot::kGroupBy].kids)
      if (const auto place = analysis.output_named(key, core, false);
          key.is_expression() && !key.is(Kind::literal, "ALL"))
        terms.push_back(place ? analysis.at(core).outputs[*place].spelled() : key);
    return terms;
  }
  for (const Output& output : analysis.at(core).outputs)
    if (output.expression == nullptr) terms.push_back(output.spelled());
  walk(core[slot::kResults], [&](const Node& node) {
    const Source* source = analysis.at(node).binding.source;
    if (node.is(Kind::column) && source != nullptr && source->owner == &core) terms.push_back(node);
  });
  return terms;
}

}  // namespace

std::optional<Node> with_fixed_order(const Node& query, const Analysis& analysis) {
  Node fixed = query;
  // Children come first, so that no term that has been added is visited.
  const auto fix = [&](const auto& self, Node& node) -> void {
    for (Node& kid : node.kids) self(self, kid);
    const Site& site = analysis.at(node);
    const auto takes_first_rows = [&] {
      const Node& body = node[slot::kBody];
      return node[slot::kLimit].present() ||
             (body.is(Kind::core) && body[slot::Extra::distinct_on].present() &&
              node[slot::kOrderBy].present()) ||
             (site.parent != nullptr && site.parent->label == "ARRAY");
    };
    if (node.is(Kind::select) && takes_first_rows()) {
      for (std::size_t place = 1; place <= site.outputs.size(); ++place)
        add_term(node[slot::kOrderBy], integer(static_cast<std::int64_t>(place)));
    } else if (is_aggregate_call(node) && site.scope != nullptr && depends_on_order(*site.node, analysis)) {
      for (const Node& argument : node[slot::kArguments].kids)
        if (!argument.is(Kind::literal)) add_term(node[slot::kArgumentOrder], argument);
    } else if (const Node* core = is_window_call(node) && site.scope != nullptr
                                      ? analysis.enclosing(node, Kind::core)
                                      : nullptr;
               core != nullptr && tells_peers_apart(node, *core)) {
      node[slot::kOver] = window_of(node, *core);
      for (const Node& term : row_identity(*core, analysis))
        add_term(node[slot::kOver][slot::kWindowOrder], term);
    }
  };
  fix(fix, fixed);
  return fixed == query ? std::nullopt : std::optional(std::move(fixed));
}

std::optional<Node> with_columns(const Node& query, const std::vector<std::size_t>& kept,
                                 const Analysis& analysis) {
  const Node& core = query[slot::kBody];
  const std::vector<Node>& results = core[slot::kResults].kids;
  const auto is_all = [](const Node& node) { return node.is(Kind::literal, "ALL"); };
  if (!core.text.empty() || core[slot::Extra::distinct_on].present() ||
      !analysis.at(core).has_exact_outputs ||
      !std::ranges::all_of(results, [](const Node& item) { return item.is(Kind::result); }) ||
      any_node(core[slot::kGroupBy], is_all) || any_node(query[slot::kOrderBy], is_all) ||
      may_return_rows(query[slot::kOrderBy]))
    return std::nullopt;
  Node narrow = query;
  Node& body = narrow[slot::kBody];
  body[slot::kResults] = list_of();
  for (std::size_t place = 0; place < results.size(); ++place) {
    const bool is_kept = std::ranges::count(kept, place) != 0;
    if (is_kept) body[slot::kResults].kids.push_back(results[place]);
    if (!is_kept && may_return_rows(results[place])) return std::nullopt;
  }
  const auto is_own_aggregate = [&](const Node& node) {
    return is_aggregate_call(node) && analysis.enclosing(node, Kind::core) == &core;
  };
  if (analysis.at(core).aggregates && !core[slot::kGroupBy].present() &&
      !any_node(body[slot::kResults], is_own_aggregate))
    return std::nullopt;

  // A number or an alias may have named a column that is gone.
  bool is_clear = true;
  const auto spell_out = [&](Node& term, bool alias_first) {
    const auto place = analysis.output_named(term, core, alias_first);
    if (place && !term.is(Kind::collate)) term = results[*place][0];
    is_clear &= !(place && term.is(Kind::collate)) &&
                (contains(term, Kind::column) || contains(term, Kind::call)) &&
                !(term.is(Kind::grouping) && contains(term, Kind::literal));
  };
  for (Node& key : body[slot::kGroupBy].kids) spell_out(key, false);
  if (!query[slot::kLimit].present()) narrow[slot::kOrderBy] = {};
  for (Node& ordering : narrow[slot::kOrderBy].kids) {
    spell_out(ordering[0], true);
    // A column's name there would mean a result of that name.
    const auto takes_the_name = [&](const Node& item) { return same_name(item.label, ordering[0].text); };
    is_clear &= !ordering[0].is(Kind::column) || std::ranges::none_of(results, takes_the_name);
  }
  return is_clear ? std::optional(std::move(narrow)) : std::nullopt;
}

}  // namespace emifuzz::mutators::sql
