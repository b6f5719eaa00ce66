#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// `Language::functions_query` spells these as "scalar", "macro", "stable", "aggregate", "set", "volatile"
/// and "user". Of several overloads, the last in this order counts.
enum class FunctionKind : std::uint8_t {
  scalar,
  macro,
  /// Its result may depend on the session or the clock, and stays the same within a statement.
  stable,
  /// Window functions count as aggregates.
  aggregate,
  set_returning,
  /// Its result may differ from call to call.
  unstable,
  user_defined,
};

/// Holds what an engine says of its own functions. `role_of` goes by the name alone, and one name may be a
/// scalar function in one engine and an aggregate in another.
class FunctionCatalog {
 public:
  /// A negative number of arguments stands for any.
  void add(std::string_view name, std::string_view kind, std::int64_t arguments);

  /// Finds a call, in the query or in a view that it reads, of which the engine says something else than the
  /// analysis presumes. A function that the engine does not list is left to the analysis.
  [[nodiscard]] Hazard hazard_in(const Analysis& analysis) const;
  /// Says whether a statement, which need not be one that the parser knows, calls a function of the engine's
  /// that emifuzz does not model.
  [[nodiscard]] bool has_unmodelled_call(std::string_view statement, const Language& language) const;

 private:
  struct Overload {
    FunctionKind kind;
    std::int64_t arguments;
  };

  [[nodiscard]] Hazard hazard_of(const Node& call, const TypeSystem& types) const;

  std::multimap<std::string, Overload, std::less<>> overloads_;
};

}  // namespace emifuzz::mutators::sql
