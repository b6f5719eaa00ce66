#include <algorithm>
#include <array>

#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

/// No greater magnitude may be mapped. No image is this small, so no row collides with another on its way.
constexpr std::int64_t kLargest = 1'000'000;

/// The map takes x to x * factor + offset. With a positive factor, that keeps every comparison.
struct LinearMap {
  std::int64_t factor;
  std::int64_t offset;

  [[nodiscard]] Node apply(const Node& value) const {
    return m::binary(factor == 1 ? value : m::binary(value, "*", m::integer(factor)), "+",
                     m::integer(offset));
  }
  [[nodiscard]] Node undo(const Node& value) const {
    const Node scaled = m::binary(value, "-", m::integer(offset));
    return factor == 1 ? scaled : m::binary(scaled, "/", m::integer(factor));
  }
};

/// The maps move small integers onto the edges of 32 bits, of a double's integers, and of 64 bits.
constexpr std::array<LinearMap, 4> kMaps = {
    {{1, 2147483646}, {1, 9007199254740991}, {1000, -140737488355329}, {3, 9223372036851000000}}};

enum class Place : std::uint8_t { value, condition, count };

bool is_logical(const Node& node) { return m::is_connective(node) || node.is(Kind::unary, "NOT"); }

Place place_of(const Node& node, const m::Analysis& analysis) {
  const Node& parent = *analysis.at(node).parent;
  if (parent.is(Kind::core) || parent.is(Kind::join) || is_logical(parent)) return Place::condition;
  if (parent.is(Kind::select)) return Place::count;
  const bool is_term =
      parent.is(Kind::ordering) || (parent.is(Kind::list) && analysis.at(parent).parent->is(Kind::core));
  return is_term && node.is(Kind::literal) ? Place::count : Place::value;
}

bool passes_a_value_on(const Node& node) {
  if (node.is(Kind::literal)) {
    return m::is_null_literal(node) ||
           (m::is_integer_literal(node) && node.text.size() < std::to_string(kLargest).size());
  }
  if (node.is(Kind::call)) {
    const bool selects = node.text == "min" || node.text == "max" || node.text == "coalesce" ||
                         node.text == "ifnull" || node.text == "nullif";
    return selects && !node[slot::kOver].present() && !node[slot::kFilter].present();
  }
  return node.is(Kind::column) || node.is(Kind::subquery) || node.is(Kind::row);
}

bool only_compares(const Node& node) {
  return m::is_comparison(node) || is_logical(node) || node.is(Kind::literal) || node.is(Kind::postfix) ||
         (node.kind >= Kind::between && node.kind <= Kind::exists);
}

/// Maps the constants of a query, if that does nothing with a value but compare, sort and return it.
std::optional<Node> with_mapped_constants(const Node& query, const LinearMap& map,
                                          const m::Analysis& analysis) {
  const bool computes = m::any_node(query, [&](const Node& node) {
    if (!node.is_expression()) return node.is(Kind::table_call);
    const Place place = place_of(node, analysis);
    return !(place == Place::value       ? passes_a_value_on(node)
             : place == Place::condition ? only_compares(node)
                                         : node.is(Kind::literal));
  });
  if (computes) return std::nullopt;
  Node mapped = query;
  m::walk(mapped, [&](Node& node) {
    if (!m::is_integer_literal(node) || place_of(*analysis.at(node).node, analysis) != Place::value) return;
    node.text = std::to_string(std::stoll(node.text) * map.factor + map.offset);
  });
  return mapped;
}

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
    return value == Value() || (integer != nullptr && *integer >= -kLargest && *integer <= kLargest);
  };
  return rows && std::all_of(rows->begin(), rows->end(),
                             [&](const Row& row) { return std::ranges::all_of(row, is_small); });
}

Derived map_data_and_constants(const Subject& subject, const Node& site, const Step& step) {
  const LinearMap& map = kMaps.at(step.variant);
  std::optional<Node> mapped = with_mapped_constants(site, map, subject.analysis);
  // With sorts, / need not be a division of integers.
  if (!mapped || !subject.is_free("mapped") || (subject.has_sorts() && map.factor != 1)) return std::nullopt;
  const std::vector<const m::Table*>& reads = subject.analysis.footprint().reads;
  std::vector<std::string> updates;
  for (const m::Table& table : subject.catalog.tables()) {
    if (std::ranges::find(reads, &table) == reads.end()) continue;
    if (!are_small_integers(subject.ask(subject.spell(m::select_all(m::table(table.name))))))
      return std::nullopt;
    Node assignments = m::list_of();
    for (const m::Column* column : table.writable())
      assignments.kids.push_back(m::assignment(column->name, map.apply(m::column("", column->name))));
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
       .shares_preparation = true,
       .understanding = Understanding::types},
  };
}

}  // namespace emifuzz::oracles::sql
