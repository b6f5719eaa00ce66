#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/meaning/hazard.h"
#include "mutators/sql/types/type.h"

namespace emifuzz::mutators::sql {

class Analysis;
struct Table;

/// Says which members of `Type` an engine's expressions have.
enum class TypeModel : std::uint8_t {
  /// Any value may stand anywhere. An expression has an affinity and a collation, which decide how it
  /// compares.
  affinities,
  /// Every expression has a sort, and the engine may reject operands whose sorts do not fit.
  sorts,
};

/// A type beyond the sorts of the analysis, which generated cases use all the same.
struct RareType {
  Sort sort;
  /// This is the type as the parser gives it.
  std::string_view name;
  /// A constant is the CAST of one of these strings.
  std::vector<std::string_view> values;
  std::string_view collation;
  /// A case that has the type starts with this statement, unless it is empty.
  std::string_view definition;
  /// An index on such a column takes one of these methods. An empty one is the default, which also serves
  /// keys.
  std::vector<std::string_view> index_methods = {""};
};

/// How an engine types its columns and expressions.
struct TypeSystem {
  TypeModel model;
  /// Reads the columns out of a CREATE TABLE or a CREATE VIRTUAL TABLE.
  Table (*table_from)(const Node& definition, const TypeSystem& types);
  /// Types an expression that is neither a column nor a subquery. The analysis has typed its operands.
  Type (*type_of)(const Node& expression, const Analysis& analysis);
  /// Says why the engine may read an analysed query otherwise than we do, beyond what holds for every engine.
  Limit (*limit_in)(const Analysis& analysis) = nullptr;
  /// Says why the engine may give the query several right results, beyond what holds for every engine.
  Hazard (*hazard_in)(const Analysis& analysis) = nullptr;

  /// With affinities, the generator calls these functions.
  std::vector<Function> functions;
  /// With sorts, the generator builds expressions from these patterns: see `Form`.
  std::vector<std::string_view> forms;
  std::vector<RareType> rare_types;
  /// The engine has these types and deterministic scalar functions, beside those in sorts.cpp.
  std::vector<NamesOfSort> own_types;
  std::vector<NamesOfSort> own_functions;
  /// Returns a value that tells any two rows of these columns apart. It is null if a whole row can be cast to
  /// text.
  Node (*text_of_row)(const std::vector<Node>& columns) = nullptr;
  /// This function, if the engine has one, names the type of its argument.
  std::string_view type_function;

  /// Returns null unless the engine has a rare type of this sort.
  [[nodiscard]] const RareType* rare(Sort sort) const {
    const auto found = std::ranges::find(rare_types, sort, &RareType::sort);
    return found == rare_types.end() ? nullptr : &*found;
  }
};

}  // namespace emifuzz::mutators::sql
