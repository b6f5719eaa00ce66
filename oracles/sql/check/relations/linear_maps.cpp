#include <algorithm>
#include <array>

#include "mutators/sql/transform/linear.h"
#include "oracles/sql/check/relations/families.h"

namespace emifuzz::oracles::sql {
namespace {

/// The maps move small integers onto the edges of 32 bits, of a double's integers, and of 64 bits.
constexpr std::array<m::LinearMap, 4> kMaps = {
    {{1, 2147483646}, {1, 9007199254740991}, {1000, -140737488355329}, {3, 9223372036851000000}}};

bool holds_plain_integers(const m::Table* table) {
  return table->ordinary() && std::ranges::all_of(table->columns, [](const m::Column& column) {
           return !column.generated && (column.declared.empty() || column.declared == "BIGINT") &&
                  column.type.affinity != m::Affinity::text && column.type.affinity != m::Affinity::real;
         });
}

bool reads_integer_tables(const Subject& subject, const Node& site) {
  const m::Footprint& footprint = subject.analysis.footprint();
  return is_whole_query(subject, site) && !footprint.reads.empty() && !footprint.reads_hidden_rowid &&
         !subject.catalog.has_side_effects() && std::ranges::all_of(footprint.reads, holds_plain_integers);
}

bool are_small_integers(const std::optional<Rows>& rows) {
  const auto is_small = [](const Value& value) {
    const auto* integer = std::get_if<std::int64_t>(&value);
    return value == Value() ||
           (integer != nullptr && *integer >= -m::LinearMap::kLargest && *integer <= m::LinearMap::kLargest);
  };
  return rows && std::all_of(rows->begin(), rows->end(),
                             [&](const Row& row) { return std::ranges::all_of(row, is_small); });
}

Derived map_data_and_constants(const Subject& subject, const Node& site, const Step& step) {
  const m::LinearMap& map = kMaps.at(step.variant);
  std::optional<Node> mapped = m::with_mapped_constants(site, map, subject.analysis);
  // With sorts, / need not be a division of integers.
  if (!mapped || !subject.is_free("mapped") || (subject.has_sorts() && map.factor != 1)) return std::nullopt;
  const std::vector<const m::Table*>& reads = subject.analysis.footprint().reads;
  std::vector<std::string> updates;
  for (const m::Table& table : subject.catalog.tables()) {
    if (std::ranges::find(reads, &table) == reads.end()) continue;
    if (!are_small_integers(subject.ask(subject.spell(m::select_all(m::table(table.name))))))
      return std::nullopt;
    Node assignments = m::list_of();
    for (const m::Column* column : table.writable()) {
      assignments.kids.push_back(m::make(Kind::assignment, "", m::make(Kind::name, column->name),
                                         map.apply(m::column("", column->name))));
    }
    updates.push_back(subject.spell(
        m::make(Kind::update, "UPDATE OR ABORT", Node(), m::table(table.name), std::move(assignments))));
  }
  const Node cte = subject.as_cte("mapped", std::move(*mapped));
  std::vector<Node> restored;
  for (const Node& name : cte[0].kids) restored.push_back(map.undo(m::column("", name.text)));
  const Node follow_up = m::make(Kind::select, "", m::make(Kind::with, "", cte),
                                 m::core(std::move(restored), m::table(cte.text)));
  return subject.equals(subject.spell(follow_up), std::move(updates));
}

}  // namespace

std::vector<Relation> linear_maps() {
  return {
      {.info = {"shift-and-scale", kLinear,
                "shifting and scaling the data and the constants together shifts and scales the result",
                "the tables hold only small integers, which the query only compares, sorts and returns"},
       .weight = 6,
       .variants = kMaps.size(),
       .applies = reads_integer_tables,
       .derive = map_data_and_constants,
       .shares_preparation = true},
  };
}

}  // namespace emifuzz::oracles::sql
