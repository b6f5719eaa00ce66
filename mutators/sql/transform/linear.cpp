#include "mutators/sql/transform/linear.h"

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/transform/predicates.h"

namespace emifuzz::mutators::sql {
namespace {

enum class Place : std::uint8_t { value, condition, count };

bool is_logical(const Node& node) { return is_connective(node) || node.is(Kind::unary, "NOT"); }

Place place_of(const Node& node, const Analysis& analysis) {
  const Node& parent = *analysis.at(node).parent;
  if (parent.is(Kind::core) || parent.is(Kind::join) || is_logical(parent)) return Place::condition;
  if (parent.is(Kind::select)) return Place::count;
  const bool is_term =
      parent.is(Kind::ordering) || (parent.is(Kind::list) && analysis.at(parent).parent->is(Kind::core));
  return is_term && node.is(Kind::literal) ? Place::count : Place::value;
}

bool passes_a_value_on(const Node& node) {
  if (node.is(Kind::literal)) {
    return is_null_literal(node) ||
           (is_integer_literal(node) && node.text.size() < std::to_string(LinearMap::kLargest).size());
  }
  if (node.is(Kind::call)) {
    const bool selects = node.text == "min" || node.text == "max" || node.text == "coalesce" ||
                         node.text == "ifnull" || node.text == "nullif";
    return selects && !node[slot::kOver].present() && !node[slot::kFilter].present();
  }
  return node.is(Kind::column) || node.is(Kind::subquery) || node.is(Kind::row);
}

bool only_compares(const Node& node) {
  return is_comparison(node) || is_logical(node) || node.is(Kind::literal) || node.is(Kind::postfix) ||
         (node.kind >= Kind::between && node.kind <= Kind::exists);
}

}  // namespace

Node LinearMap::apply(Node value) const {
  return binary(factor == 1 ? std::move(value) : binary(std::move(value), "*", integer(factor)), "+",
                integer(offset));
}

Node LinearMap::undo(Node value) const {
  Node scaled = binary(std::move(value), "-", integer(offset));
  return factor == 1 ? scaled : binary(std::move(scaled), "/", integer(factor));
}

std::optional<Node> with_mapped_constants(const Node& query, const LinearMap& map, const Analysis& analysis) {
  const bool computes = any_node(query, [&](const Node& node) {
    if (!node.is_expression()) return node.is(Kind::table_call);
    const Place place = place_of(node, analysis);
    return !(place == Place::value       ? passes_a_value_on(node)
             : place == Place::condition ? only_compares(node)
                                         : node.is(Kind::literal));
  });
  if (computes) return std::nullopt;
  Node mapped = query;
  walk(mapped, [&](Node& node) {
    if (!is_integer_literal(node) || place_of(*analysis.at(node).node, analysis) != Place::value) return;
    node.text = std::to_string(std::stoll(node.text) * map.factor + map.offset);
  });
  return mapped;
}

}  // namespace emifuzz::mutators::sql
