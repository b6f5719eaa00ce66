#include "mutators/sql/determinacy/obligations.h"

#include <algorithm>
#include <set>

#include "mutators/sql/determinacy/collector.h"

namespace emifuzz::mutators::sql {

void Collector::collect() {
  for (const Site& site : analysis_.sites()) {
    const Node& node = *site.node;
    const std::size_t before = out_.size();
    // A term of ORDER BY that repeats a result column is not analysed, and needs nothing of its own.
    if (node.is(Kind::select) && at(node[slot::kBody]).scope != nullptr)
      of_select(node, is_ordered_ && site.parent == nullptr);
    if (node.is(Kind::opaque_table)) of_opaque(node);
    if (site.scope != nullptr) {
      if (node.is(Kind::core)) of_core(node);
      if (node.is(Kind::join) && node.text.starts_with("ASOF")) of_asof_join(node);
      if (node.is(Kind::opaque_query)) of_opaque(node);
      if (node.is(Kind::call)) of_call(node);
      if (has(Capability::hidden_places)) of_quotient(node);
      if (node.is(Kind::in_list) || node.is(Kind::between) || node.is(Kind::case_of)) of_compared(node);
      if (const Node* operand = operand_whose_zero_shows(node)) of_zero(*operand);
    }
    for (Obligation& added : std::span(out_).subspan(before)) {
      if (node.is_expression()) added.culprit = node.text;
      added.decides_count &= !reaches_only_values(node);
    }
  }
  if (has(Capability::zero_dates)) of_zero_dates();
  of_clock();
}

/// Says whether the node lies in a result column of the whole query that nothing else reads.
bool Collector::reaches_only_values(const Node& node) const {
  const Node& query = *analysis_.sites().front().node;
  const Node& core = query[slot::kBody];
  if (!core.is(Kind::core, "") || core.kids.size() > slot::kWindows + 1 ||
      query[slot::Extra::tail].present() || analysis_.uses_aliases())
    return false;
  if (std::ranges::any_of(std::span(core.kids).subspan(slot::kWhere),
                          [](const Node& clause) { return any_node(clause, is_opaque); }))
    return false;
  for (const Node* part = &node; part != &query; part = at(*part).parent) {
    if (at(*part).parent != &core[slot::kResults]) continue;
    // A result without an aggregate may be a key of the groups.
    return !may_return_rows(*part) &&
           (!at(core).aggregates || any_node(*part, is_aggregate_call) || any_node(*part, is_window_call));
  }
  return false;
}

bool Collector::has_one_input_row(const Node& core) const {
  return !core[slot::kFrom].present() || (at(core).aggregates && !core[slot::kGroupBy].present());
}

bool Collector::has_one_row_at_most(const Node& body) const {
  if (body.is(Kind::values)) return body.kids.size() == 1;
  return body.is(Kind::core) && has_one_input_row(body) &&
         !(has_sorts() && may_return_rows(body[slot::kResults]));
}

/// A setting may give every text a collation. The difference of two timestamps has the sort of that of two
/// dates, and is an interval.
bool Collector::can_trust_sorts(const Analysis& analysis) {
  const auto subtracts_dates = [](const Analysis& query) {
    return std::ranges::any_of(query.sites(), [&](const Site& site) {
      return site.node->is(Kind::binary, "-") && query.at((*site.node)[1]).type.sort >= Sort::text;
    });
  };
  const auto subtracts = [](const Table* table) {
    return table->form == Table::Form::view &&
           any_node(table->definition, [](const Node& node) { return node.is(Kind::binary, "-"); });
  };
  return analysis.has_sorts() && analysis.catalog().limit().cause.empty() && !subtracts_dates(analysis) &&
         std::ranges::none_of(analysis.footprint().reads, subtracts);
}

bool Collector::is_plain(const Node& expression) const {
  return trusts_sorts_ && expression.id != 0 && at(expression).scope != nullptr &&
         analysis_.language().has_one_spelling(at(expression).type.sort);
}

bool Collector::has_plain_outputs(const Node& body) const {
  return trusts_sorts_ && at(body).has_exact_outputs &&
         std::ranges::all_of(at(body).outputs, [&](const Output& output) {
           return analysis_.language().has_one_spelling(output.type.sort);
         });
}

bool Collector::are_plain(const Terms& terms) const {
  return std::ranges::all_of(terms, [&](const Term& each) { return is_plain(each.expression); });
}

Collector::Term Collector::term(const Node& expression) const {
  return {expression, at(expression).type.effective_collation()};
}

Collector::Terms Collector::terms(const Node& items) const {
  Terms all;
  for (const Node& item : items.kids) all.push_back(term(item.is(Kind::ordering) ? item[0] : item));
  return all;
}

Collector::Terms Collector::joined(Terms first, const Terms& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Collector::Term Collector::resolved(const Node& expression, const Node& body, bool alias_first) const {
  const auto place = analysis_.output_named(expression, body, alias_first);
  if (!place) return term(expression);
  const Output& output = at(body).outputs[*place];
  if (has_sorts() && expression.is(Kind::collate))
    return {make(Kind::collate, expression.text, output.spelled()), Collation::binary};
  return {output.spelled(), expression.is(Kind::collate) ? collation_named(expression.text)
                                                         : output.type.effective_collation()};
}

Collector::Terms Collector::group_terms(const Node& core) const {
  Terms keys;
  for (const Node& key : core[slot::kGroupBy].kids) {
    if (key.is(Kind::literal, "ALL")) {
      for (const Output& output : at(core).outputs)
        if (const Node each = output.spelled();
            !any_node(each, is_aggregate_call) && !any_node(each, is_window_call))
          keys.push_back({each, Collation::binary});
    } else if (!key.is(Kind::grouping)) {
      keys.push_back(resolved(key, core, false));
    }
  }
  return keys;
}

const Node* Collector::core_of(const Node& expression) const {
  const Node* above = &expression;
  while (!above->is(Kind::core) && !above->is(Kind::select)) above = at(*above).parent;
  if (above->is(Kind::select)) above = &(*above)[slot::kBody];
  return above->is(Kind::core) ? above : nullptr;
}

void Collector::join_last_two() {
  Obligation last = std::move(out_.back());
  out_.pop_back();
  if (last.can_be_met()) out_.back().alternatives.push_back(std::move(last));
}

std::vector<Obligation> obligations_of(const Analysis& analysis, bool ordered) {
  if (const Hazard& hazard = analysis.footprint().hazard; !hazard.empty())
    return {{Obligation::Demand::keys_decide, hazard.reason, "", {}, hazard.culprit}};
  std::vector<Obligation> obligations;
  Collector(analysis, ordered, obligations).collect();
  std::set<const Table*> seen;
  for (const Table* table : analysis.footprint().reads) {
    if (table->form != Table::Form::view || !seen.insert(table).second) continue;
    const std::size_t before = obligations.size();
    const Analysis view(table->definition[1], analysis.catalog(), Analysis::Use::as_table);
    Collector(view, false, obligations).collect();
    for (Obligation& added : std::span(obligations).subspan(before)) added.decides_count = true;
  }
  return obligations;
}

}  // namespace emifuzz::mutators::sql
