#include "mutators/sql/types/type.h"

#include <array>

namespace emifuzz::mutators::sql {
namespace {

constexpr std::array<std::string_view, 4> kCollationNames = {"BINARY", "BINARY", "NOCASE", "RTRIM"};

/// A COLLATE operator reaches up through every operator and function, but not out of a subquery.
void absorb_operands(const Node& node, const std::function<Type(const Node&)>& type_of_operand, Type& type) {
  for (const Node& kid : node.kids) {
    if (kid.is(Kind::list) || kid.is(Kind::words) || kid.is(Kind::when))
      absorb_operands(kid, type_of_operand, type);
    if (!kid.is_expression()) continue;
    const Type operand = type_of_operand(kid);
    type.maybe_json |= operand.maybe_json;
    if (!operand.forced) continue;
    // Which of two collations wins depends on how SQLite arranges the operands internally.
    type.collation =
        type.forced && type.collation != operand.collation ? Collation::unknown : operand.collation;
    type.forced = true;
  }
}

}  // namespace

bool interchangeable(const Type& left, const Type& right) {
  return left.known() && left.affinity == right.affinity && left.collation == right.collation &&
         left.forced == right.forced;
}

Collation comparison_collation(const Type& left, const Type& right) {
  if (left.forced) return left.collation;
  if (right.forced || left.collation == Collation::none) return right.effective_collation();
  return left.collation;
}

Affinity affinity_of(std::string_view declared_type) {
  const auto has = [&](std::string_view part) { return mentions(declared_type, part); };
  if (has("INT")) return Affinity::integer;
  if (has("CHAR") || has("CLOB") || has("TEXT")) return Affinity::text;
  if (has("BLOB") || declared_type.empty()) return Affinity::blob;
  return has("REAL") || has("FLOA") || has("DOUB") ? Affinity::real : Affinity::numeric;
}

std::string_view type_name_of(Affinity affinity) {
  switch (affinity) {
    case Affinity::text: return "TEXT";
    case Affinity::numeric: return "NUMERIC";
    case Affinity::integer: return "INT";
    case Affinity::real: return "REAL";
    default: return "BLOB";
  }
}

Collation collation_named(std::string_view name) {
  for (const Collation collation : {Collation::binary, Collation::nocase, Collation::rtrim}) {
    if (name == name_of(collation)) return collation;
  }
  return Collation::unknown;
}

std::string_view name_of(Collation collation) {
  return kCollationNames.at(static_cast<std::size_t>(collation));
}

Type combine_types(const Node& expression, const std::function<Type(const Node&)>& type_of_operand) {
  Type type;
  if (expression.is(Kind::collate)) {
    type = type_of_operand(expression[0]);
    type.collation = collation_named(expression.text);
    type.forced = true;
  } else if (expression.is(Kind::cast) || expression.is(Kind::unary, "+")) {
    type = type_of_operand(expression[0]);
    type.affinity = Affinity::none;
    if (expression.is(Kind::cast))
      type.affinity = expression.text.empty() ? Affinity::numeric : affinity_of(expression.text);
  } else {
    absorb_operands(expression, type_of_operand, type);
    type.maybe_json |= expression.is(Kind::binary, "->") || expression.is(Kind::binary, "->>") ||
                       (expression.is(Kind::call) && expression.text.starts_with("json"));
  }
  return type;
}

Type infer_type(const Node& expression, const std::function<Type(const Node&)>& type_of_leaf) {
  if (expression.is(Kind::column) || expression.is(Kind::subquery)) return type_of_leaf(expression);
  return combine_types(expression, [&](const Node& operand) { return infer_type(operand, type_of_leaf); });
}

}  // namespace emifuzz::mutators::sql
