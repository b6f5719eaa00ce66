#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

enum class Role : std::uint8_t {
  scalar,
  math,
  date,
  json,
  /// Such a function tells a JSON argument from the same text.
  json_builder,
  /// The order of rows never reaches such an aggregate.
  counting,
  // It reaches these two through values that differ and compare equal.
  extreme,
  sorting,
  // It reaches a sum if that has to round, and a statistic such as the variance whenever it is a real.
  summing,
  rounding,
  /// It always reaches this one.
  collecting,
  // A ranking window function treats peers alike, and a positional one does not.
  ranking,
  positional,
};

/// This is one way to call a built-in function whose result depends on its arguments alone.
struct Function {
  std::string_view name;
  /// Each argument has a letter: e any expression, i a small integer, n a positive one, d a date, m a date
  /// modifier, t a strftime format, f a printf format, j JSON, p a JSON path, k a key, q a probability, r any
  /// number.
  std::string_view arguments;
  /// `Dialect` fills this in.
  Role role = Role::scalar;
};

/// Returns the role that a function has in every engine that has it, or nothing if it may not be
/// deterministic. An engine adds scalar functions in `TypeSystem::own_functions`.
std::optional<Role> role_of(std::string_view function, std::size_t arguments);
std::optional<Role> role_of(const Node& call);

bool is_aggregate(Role role);
/// Says whether the node calls an aggregate function without OVER.
bool is_aggregate_call(const Node& node);
bool is_window_call(const Node& node);
/// Says whether the expression has a part that may give several rows, as a function that emifuzz does not
/// model.
bool may_return_rows(const Node& expression);
/// Says whether an engine with sorts would read this string as the current time, if its place asked for a
/// time.
bool may_name_the_present(std::string_view literal);

}  // namespace emifuzz::mutators::sql
