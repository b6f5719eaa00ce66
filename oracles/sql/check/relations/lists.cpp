#include "oracles/sql/check/relations/lists.h"

#include <algorithm>

namespace emifuzz::oracles::sql {

Node predicate_at(const Subject& subject, const Node& site, m::Generator& generator, int depth) {
  const m::Site& place = subject.at(site);
  const m::Visible visible = site.is(Kind::table) ? m::Visible::of(*place.binding.source, subject.catalog)
                                                  : m::Visible::of(*place.scope, subject.catalog);
  return generator.predicates().predicate(visible, depth);
}

Node with_clause(Node node, std::size_t place, Node clause) {
  node[place] = std::move(clause);
  return node;
}

const m::Table* ordinary_table_at(const Subject& subject, const Node& site) {
  const m::Source* source = site.is(Kind::table) ? subject.at(site).binding.source : nullptr;
  return source != nullptr && source->table != nullptr && source->table->ordinary() ? source->table : nullptr;
}

bool is_ordinary_table(const Subject& subject, const Node& site) {
  return ordinary_table_at(subject, site) != nullptr;
}

bool is_plainly_writable(const Subject& subject, const Node& site) {
  return is_ordinary_table(subject, site) && !subject.catalog.has_side_effects();
}

bool reads_only(const Subject& subject, const Node& expression, const m::Source* source) {
  return !m::any_node(expression, [&](const Node& node) {
    const m::Binding& binding = subject.at(node).binding;
    if (node.is(Kind::table)) return binding.source == nullptr || binding.source->table == nullptr;
    if (!node.is(Kind::column)) return false;
    return binding.source == nullptr || binding.coalesced ||
           (binding.source != source && binding.source->is_outside(expression));
  });
}

bool can_be_ordered(const Subject& subject, const Node& site) {
  return is_whole_query(subject, site) && !site[slot::kLimit].present() &&
         m::arms_of(site[slot::kBody]).back()->is(Kind::core);
}

Node totally_ordered(const Subject& subject, const std::vector<Node>& leading) {
  Node ordered = subject.query;
  std::vector<Node> terms = ordered[slot::kOrderBy].kids;
  for (const Node& term : leading)
    if (m::contains(term, Kind::column)) terms.push_back(m::make(Kind::ordering, "", term));
  for (std::size_t position = 1; position <= subject.at(subject.query).outputs.size(); ++position) {
    const Node number = m::integer(static_cast<std::int64_t>(position));
    if (std::ranges::none_of(terms, [&](const Node& term) { return term[0] == number; }))
      terms.push_back(m::make(Kind::ordering, "", number));
  }
  ordered[slot::kOrderBy] = m::list(std::move(terms));
  return ordered;
}

}  // namespace emifuzz::oracles::sql
