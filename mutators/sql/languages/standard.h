#pragma once

#include "mutators/sql/languages/language.h"

namespace emifuzz::mutators::sql {

/// Returns what the engines that keep close to the SQL standard share. Such an engine starts from this
/// language, and changes what it does otherwise.
Language standard_language();

/// Types an expression by the standard's rules: see `TypeSystem::type_of`.
Type type_with_sort(const Node& expression, const Analysis& analysis);

/// Returns TIMESTAMP and INTERVAL.
std::vector<RareType> standard_time_types();
/// This is the standard `Language::bind`.
std::optional<BoundQuery> prepare_and_execute(const Node& literal, Sort sort, const QueryWith& query_with);
/// Reads a table's columns by the standard's rules: see `TypeSystem::table_from`.
Table table_with_sorts(const Node& definition, const TypeSystem& types);

/// Spells the liberties of a tree as the standard does: see `Syntax::adapt`.
void standardise(Node& statement);
/// Does the same for one node, without its children. `unnamed` counts the subqueries that have been given a
/// name.
void standardise_node(Node& node, int& unnamed);

}  // namespace emifuzz::mutators::sql
