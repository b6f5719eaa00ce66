#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::mutators::sql {

/// What is to be said of an engine's SQL, in any release. `Dialect` asks the release at hand for the rest.
struct Language {
  /// As on the command line.
  std::string_view name;
  /// Whether every expression has a type that the engine checks, and its syntax is PostgreSQL's. Otherwise
  /// it is as lenient as SQLite in both, and has rowids, affinities and SQLite's collations.
  bool is_typed = false;

  /// For the columns of a typed language. Each must be known to `sort_named`.
  std::vector<std::string_view> column_types;
  /// The calls and operators of a typed language, each with a letter in place of every operand: see `Form`.
  std::vector<std::string_view> forms;
  /// The function that names the type of its argument, in a typed language.
  std::string_view type_of;
  /// Whether a NULL in a row value makes a comparison unknown, as the standard has it.
  bool has_standard_rows = true;
  /// Whether `/` keeps the type of exact operands. Otherwise it gives a double.
  bool divides_in_kind = true;

  /// What qualifies an ordinary table, and a temporary one.
  std::string_view main_schema;
  std::string_view temp_schema;
  /// Around changes that must not last.
  std::string begin;
  std::vector<std::string> roll_back;

  /// These make the engine take its plainest plans, and take that back.
  std::vector<std::string> optimizer_off;
  std::vector<std::string> optimizer_on;
  /// Gives a `Switch` in each row, with the earlier stages of the planner first; empty if there are none.
  std::string_view switches_query;
  /// How the switches begin that share one setting, whose value is a quoted list of names.
  std::string_view listing_switch;
};

// One for each file in this folder.
const Language& sqlite_language();
const Language& postgres_language();
const Language& duckdb_language();

/// The forms that most typed languages have, followed by `own`.
std::vector<std::string_view> standard_forms_and(std::initializer_list<std::string_view> own);

}  // namespace emifuzz::mutators::sql
