#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "mutators/sql/syntax/tree.h"
#include "mutators/sql/types/sorts.h"

namespace emifuzz::mutators::sql {

/// A computed value has `none`, and a column without a type has `blob`. The two compare differently.
enum class Affinity : std::uint8_t { none, blob, text, numeric, integer, real, unknown };
enum class Collation : std::uint8_t { none, binary, nocase, rtrim, unknown };

/// A type is what an expression brings to a comparison besides its value.
struct Type {
  Affinity affinity = Affinity::none;
  Collation collation = Collation::none;
  /// The collation comes from a COLLATE operator, and so outranks a column's.
  bool forced = false;
  /// The value may carry the JSON subtype, which survives some plans and not others.
  bool maybe_json = false;
  /// Under `TypeModel::sorts`, only this member varies.
  Sort sort = Sort::any;

  [[nodiscard]] bool known() const {
    return affinity != Affinity::unknown && collation != Collation::unknown;
  }
  [[nodiscard]] Collation effective_collation() const {
    return collation == Collation::none ? Collation::binary : collation;
  }
  /// Returns the type of a subquery's column that holds this expression.
  [[nodiscard]] Type as_column() const { return {affinity, effective_collation(), false, maybe_json, sort}; }
};

inline constexpr Type kUnknownType = {Affinity::unknown, Collation::unknown, false, true};

/// Says whether an expression of one type can stand for one of the other in any comparison.
bool interchangeable(const Type& left, const Type& right);

/// Returns the collation that `left = right` uses.
Collation comparison_collation(const Type& left, const Type& right);

Affinity affinity_of(std::string_view declared_type);
/// Returns a type name with this affinity, for a column or a CAST.
std::string_view type_name_of(Affinity affinity);
Collation collation_named(std::string_view name);
std::string_view name_of(Collation collation);

/// Types an expression that is neither a column nor a subquery by affinities, from the types of its operands.
Type combine_types(const Node& expression, const std::function<Type(const Node&)>& type_of_operand);

/// Types a whole expression by affinities. `type_of_leaf` answers for its columns and scalar subqueries.
Type infer_type(const Node& expression, const std::function<Type(const Node&)>& type_of_leaf);

}  // namespace emifuzz::mutators::sql
