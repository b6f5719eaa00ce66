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
  /// A JSON function that treats a JSON argument otherwise than the same text.
  json_builder,
  // Aggregates, by what makes their result depend on the order of the rows: nothing, ties, rounding, all.
  counting,
  extreme,
  summing,
  collecting,
  // Window functions: those that treat peers alike, and those that do not.
  ranking,
  positional,
};

/// One way to call a built-in function whose result depends on its arguments alone.
struct Function {
  std::string_view name;
  /// A letter for each argument: e any expression, i a small integer, n a positive one, d a date, m a date
  /// modifier, t a strftime format, f a printf format, j JSON, p a JSON path, k a key, q a probability,
  /// r any number.
  std::string_view arguments;
  /// `Dialect` fills this in.
  Role role = Role::scalar;
};

/// Returns the role that a function has in every engine that has it, or nothing if it may not be
/// deterministic. An engine adds scalar functions in `TypeSystem::own_functions`.
std::optional<Role> role_of(std::string_view function, std::size_t arguments);
std::optional<Role> role_of(const Node& call);
// TRANSITIONAL
inline const Node* function_of(const Node& call) { return role_of(call) ? &call : nullptr; }

bool is_aggregate(Role role);
/// An aggregate function without OVER.
bool is_aggregate_call(const Node& node);
bool is_window_call(const Node& node);

}  // namespace emifuzz::mutators::sql
