#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "mutators/sql/languages/language.h"
#include "mutators/sql/meaning/hazard.h"

namespace emifuzz::mutators::sql {

class Analysis;

/// `Language::functions_query` spells these as "scalar", "macro", "stable", "aggregate", "table", "state",
/// "volatile", "writing" and "user".
enum class FunctionKind : std::uint8_t {
  /// Its result, which may be a set of rows, follows from its arguments and from settings that no relation
  /// changes.
  scalar,
  /// It is as good as its definition.
  macro,
  /// Its result may depend on the session or the clock, and stays the same within a statement.
  stable,
  /// Window functions count as aggregates.
  aggregate,
  /// These two stand in FROM alone. The rows of the first follow from its arguments.
  table,
  table_of_state,
  /// Its result may differ from call to call.
  unstable,
  /// It may change the database or a setting.
  writing,
  user_defined,
};

/// Holds what an engine says of its functions and operators. `role_of` goes by the name alone, and one name
/// may be a scalar function in one engine and an aggregate in another.
class FunctionCatalog {
 public:
  struct Overload {
    FunctionKind kind;
    /// A negative number stands for any.
    std::int64_t arguments;
    std::string definition;
  };

  void add(std::string_view name, std::string_view kind, std::int64_t arguments, std::string definition = "");
  [[nodiscard]] bool empty() const { return overloads_.empty(); }
  [[nodiscard]] bool has(std::string_view name) const { return overloads_.contains(name); }
  [[nodiscard]] auto overloads_of(std::string_view name) const { return overloads_.equal_range(name); }

  /// Finds a call, in the query or in a view that it reads, whose result the query and the data may not
  /// decide. The functions of the analysis's catalog count beside these.
  [[nodiscard]] Hazard hazard_in(const Analysis& analysis) const;
  /// These take any statement, which need not be one that the parser knows.
  [[nodiscard]] bool has_unmodelled_call(std::string_view statement, const Language& language) const;
  /// Returns the first function that it calls of the kind `writing`, or nothing.
  [[nodiscard]] std::string writing_call_in(std::string_view statement, const Syntax& syntax) const;

 private:
  std::multimap<std::string, Overload, std::less<>> overloads_;
};

}  // namespace emifuzz::mutators::sql
