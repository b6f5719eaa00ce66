#pragma once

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

/// How an engine types its columns and expressions.
struct TypeSystem {
  TypeModel model;
  /// Reads the columns out of a CREATE TABLE or a CREATE VIRTUAL TABLE.
  Table (*table_from)(const Node& definition, const TypeSystem& types);
  /// Types an expression that is neither a column nor a subquery. The analysis has typed its operands.
  Type (*type_of)(const Node& expression, const Analysis& analysis);
  /// Says why the engine may read an analysed query otherwise than we do, beyond what holds for every engine.
  Limit (*limit_in)(const Analysis& analysis) = nullptr;

  /// With affinities, the generator calls these functions.
  std::vector<Function> functions;
  /// With sorts, the generator builds expressions from these patterns: see `Form`.
  std::vector<std::string_view> forms;
  /// The engine has these types and deterministic scalar functions, beside those in sorts.cpp.
  std::vector<NamesOfSort> own_types;
  std::vector<NamesOfSort> own_functions;
  /// This function names the type of its argument.
  std::string_view type_function;
};

}  // namespace emifuzz::mutators::sql
