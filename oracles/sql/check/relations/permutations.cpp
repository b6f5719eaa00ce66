#include <algorithm>

#include "mutators/sql/transform/twin.h"
#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

bool selects_star(const Node& tree) {
  return m::any_node(tree, [](const Node& node) {
    return node.is(Kind::core) && std::ranges::any_of(node[slot::kResults].kids,
                                                      [](const Node& item) { return item.is(Kind::star); });
  });
}

bool names_its_columns(const Subject& subject, const Node& site) {
  const std::vector<const m::Table*>& reads = subject.analysis.footprint().reads;
  return can_have_twin(subject, site) && !selects_star(site) &&
         std::ranges::none_of(reads, [](const m::Table* read) { return selects_star(read->definition); });
}

Derived reversed_columns(const Subject& subject, const Node& /*site*/, const Step& /*step*/) {
  return subject.equals(subject.on_twin(), twin_of(subject, m::TwinForm::reversed_columns, true));
}

bool ignores_insertion_order(const Subject& subject, const Node& site) {
  const m::Footprint& footprint = subject.analysis.footprint();
  return is_whole_query(subject, site) && std::ranges::any_of(footprint.reads, &m::Table::ordinary) &&
         !footprint.reads_hidden_rowid && !subject.catalog.has_side_effects() &&
         !footprint.reads_virtual_table();
}

}  // namespace

std::vector<Relation> permutations() {
  return {
      {.info = {"conjunct-order", kPermute, "A AND B equals B AND A, and A OR B equals B OR A, anywhere",
                "the result keeps its collation"},
       .weight = 3,
       .applies = [](const Subject&, const Node& site) { return m::is_connective(site); },
       .derive = by_rewrite<m::commuted>},
      {.info = {"join-order", kPermute, "inner joins give the same rows in any order",
                "no USING or table-valued function"},
       .weight = 8,
       .variants = 3,
       .applies =
           [](const Subject& subject, const Node& site) {
             return is_analysed<Kind::core>(subject, site) && site[slot::kFrom].is(Kind::join);
           },
       .derive =
           [](const Subject& subject, const Node& site, const Step& step) {
             return subject.equals_with(site, m::with_reordered_joins(site, step.variant, subject.analysis));
           }},
      {.info = {"arm-order", kPermute, "the arms of UNION, UNION ALL and INTERSECT can be exchanged",
                "they agree in affinity and collation"},
       .weight = 6,
       .applies = is_analysed<Kind::compound>,
       .derive =
           [](const Subject& subject, const Node& site, const Step&) {
             return subject.equals_with(site, m::with_swapped_arms(site, subject.analysis));
           },
       .understanding = Understanding::types},
      {.info = {"column-order", kPermute, "the order of a table's columns changes nothing", "no *"},
       .weight = 1,
       .applies = names_its_columns,
       .derive = reversed_columns,
       .shares_preparation = true,
       .understanding = Understanding::types},
      {.info = {"insertion-order", kPermute, "the order in which rows were inserted changes nothing",
                "no hidden rowid is read; no triggers or foreign keys"},
       .weight = 1,
       .applies = ignores_insertion_order,
       .derive = [](const Subject& subject, const Node&, const Step&) -> Derived {
         return subject.equals(subject.sql,
                               m::refill_statements(subject.catalog, subject.analysis.footprint()));
       },
       .shares_preparation = true,
       .understanding = Understanding::text},
  };
}

}  // namespace emifuzz::oracles::sql
