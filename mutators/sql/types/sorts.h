#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// A sort is a class of types that need not be told apart. The sorts of numbers go from narrow to wide.
enum class Sort : std::uint8_t {
  /// NULL has this sort, and so has every value of a language with affinities.
  any,
  integer,
  decimal,
  real,
  text,
  date,
  boolean,
  /// An unknown type has this sort, and so has an operator whose operands do not fit together.
  other,
  // Only the generator has the sorts from here on: see `RareType`. To the analysis, a timestamp is a date,
  // and the rest are `other`.
  timestamp,
  interval,
  list,
  record,
  enumeration,
  range,
  collated_text,
};

inline constexpr std::array kSorts = {Sort::integer, Sort::decimal, Sort::real,
                                      Sort::text,    Sort::date,    Sort::boolean};

inline bool is_number(Sort sort) { return sort >= Sort::integer && sort <= Sort::real; }

inline bool is_rare(Sort sort) { return sort > Sort::other; }
/// Equal numbers can be written differently, as 1.0 and 1.00 or 0 and -0, and a plan may hand on either.
inline bool has_one_spelling(Sort sort) {
  return sort != Sort::decimal && sort != Sort::real && sort < Sort::other;
}

struct TypeSystem;

/// This lists the types that have a sort, or the functions that return it.
struct NamesOfSort {
  Sort sort;
  /// Each name has a space before it and after it.
  std::string_view names;
};

Sort sort_named(std::string_view declared_type, const TypeSystem& types);
/// Says whether the result of a call depends on its arguments alone.
bool is_deterministic(const Node& call, const TypeSystem& types);
/// Returns the standard's name for a type of this sort. `Syntax::adapt` may give it another.
std::string_view type_name_of(Sort sort);

/// Returns the sort in which two values meet.
Sort common_sort(Sort left, Sort right);

/// Returns the sort of an expression that is neither a column nor has a subquery for its value. It is `other`
/// where an engine would have to convert operands by rules of its own, as it may not do so in every plan.
Sort combine_sorts(const Node& expression, const TypeSystem& types,
                   const std::function<Sort(const Node&)>& sort_of_operand);

}  // namespace emifuzz::mutators::sql
