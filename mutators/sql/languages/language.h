#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mutators/sql/languages/capabilities.h"
#include "mutators/sql/languages/generation.h"
#include "mutators/sql/syntax/syntax.h"
#include "mutators/sql/types/type_system.h"

namespace emifuzz::mutators::sql {

class Catalog;
struct Token;

/// A setting that steers the planner away from its usual choice, and must change no result.
struct Switch {
  std::string name;
  std::string set;
  std::string reset;
};

/// A prepared query, which may take one of its constants as a bound parameter.
struct BoundQuery {
  std::string query;
  std::vector<std::string> preparation;
  std::vector<std::string> undo;
};

/// Spells a query with the given node in place of one of its literals.
using QueryWith = std::function<std::string(const Node&)>;

/// The SQL of one engine, as far as it holds for every release. `Dialect` asks the release at hand for the
/// rest. Each engine defines its own, in oracles/sql/engines/NAME/language.cpp.
struct Language {
  /// The command line calls the engine by this name.
  std::string_view name;
  Syntax syntax;
  TypeSystem types;
  std::vector<Capability> capabilities;
  /// These come on top of the probes in dialect.cpp, and replace one that is for the same feature.
  std::vector<Probe> probes;
  /// The generator gives columns these types. Each must be known to `sort_named`.
  std::vector<std::string_view> column_types;
  Generation generation;

  /// These qualify the name of an ordinary table, and that of a temporary one. Without the second, no table
  /// can hide another, so a twin has other names.
  std::string_view main_schema;
  std::string_view temp_schema;
  /// These begin the names of the engine's own tables, and of those among them that hold its statistics.
  std::string_view internal_prefix;
  std::string_view statistics_prefix;
  /// A setting that mentions one of these words changes what queries mean, unknown to the analysis.
  std::vector<std::string_view> unmodelled_settings;
  /// A setting that mentions one of these words lets the engine leave rows out.
  std::vector<std::string_view> inexact_settings;
  /// With sorts, these hidden columns say where a row is stored.
  std::vector<std::string_view> row_addresses;
  /// With sorts, these words read the clock or the engine's state without being calls.
  std::vector<std::string_view> unstable_words;
  /// Under the first of each pair, texts compare as their images under the second do.
  std::vector<std::pair<std::string_view, std::string_view>> folding_collations;
  /// Says whether a statement of a user's file is only about owners, rights, other databases or a test's
  /// runner.
  bool (*passes_over)(std::span<const Token> statement) = nullptr;
  /// Rewrites what only the engine's own client reads into plain SQL with the same lines. It is null if there
  /// is no such thing.
  std::optional<std::string> (*plain_script)(std::string_view script, const Syntax& syntax) = nullptr;

  /// Prepares a query that has no parameter.
  BoundQuery (*prepare)(const std::string& query) = nullptr;
  /// Returns nothing if the engine cannot bind this literal. One of LIMIT or OFFSET has the sort `any`.
  std::optional<BoundQuery> (*bind)(const Node& literal, Sort sort, const QueryWith& query_with) = nullptr;

  /// These make the engine take its plainest plans, and take that back.
  std::vector<std::string> optimizer_off;
  std::vector<std::string> optimizer_on;
  /// The first changes which indexes the engine builds by itself, and the second the direction of its scans.
  std::vector<Switch> scan_settings;
  /// This query gives a `Switch` in each row, with the earlier stages of the planner first.
  std::string_view switches_query;
  /// Each of these steers the plan of one SELECT. One with parentheses stands in a comment, and `{}` is the
  /// name of an item of FROM.
  std::vector<std::string_view> hints;
  /// A table takes one of these options to say how it is stored. The first is the quickest to create.
  std::vector<std::string_view> storage_engines;
  /// This query gives a `Form`, with its result, for each function and operator whose types the generator
  /// has.
  std::string_view forms_query;
  /// This query lists the engine's functions, each with its name, its `FunctionKind`, the number of its
  /// arguments, which is negative if it varies, and for a macro its definition.
  std::string_view functions_query;
  /// An engine without such a list has these instead: names between spaces, under their `FunctionKind`. Any
  /// other function that the analysis does not model then counts as one that may vary.
  std::vector<std::pair<std::string_view, std::string_view>> known_functions;
  /// This one lists the functions and operators that a script has defined, in the same way.
  std::string_view user_functions_query;
  /// This query gives a `Catalog::Entry` for each table, view, index and trigger, the oldest first.
  std::string_view schema_query;
  /// This query gives the table and the column of each foreign key, and then those of its parent.
  std::string_view foreign_keys_query;
  /// Switches that begin with this text share one setting, whose value is a quoted list of names.
  std::string_view listing_switch;
  /// Variant 0 must give the planner true statistics. The others may give it none, or false ones.
  std::vector<std::string> (*statistics)(const Catalog& catalog, std::size_t variant) = nullptr;

  [[nodiscard]] bool has(Capability capability) const {
    return std::ranges::count(capabilities, capability) != 0;
  }
  /// Says whether two values of this sort are sure to be identical if they are equal.
  [[nodiscard]] bool has_one_spelling(Sort sort) const {
    return sql::has_one_spelling(sort) && !(sort == Sort::text && has(Capability::collated_text));
  }
  [[nodiscard]] bool is_internal_table(std::string_view table) const {
    return !internal_prefix.empty() && table.starts_with(internal_prefix);
  }
};

}  // namespace emifuzz::mutators::sql
