#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "mutators/sql/languages/language.h"
#include "oracles/system.h"
#include "targets/sql/engine.h"

namespace emifuzz::oracles::sql {

inline constexpr Option kLibraryOption{.name = "--lib",
                                       .value_name = "PATH",
                                       .role = Option::Role::release,
                                       .help = "The SQLite or DuckDB library under test",
                                       .stored_as = "library",
                                       .normalise = library_path};
inline constexpr Option kDatabaseOption{.name = "--db",
                                        .value_name = "FILE",
                                        .role = Option::Role::data,
                                        .help = "Work on a copy of this SQLite database, or of this dump",
                                        .normalise = absolute_path};

/// One build of an engine, ready to be run.
struct Release {
  TargetInfo info;
  /// Each call gives another database. `in_process` is as in `DomainOptions`.
  std::function<std::unique_ptr<targets::sql::Engine>(bool in_process)> open_engine;
  /// The library whose basic blocks its engines report; empty if they do not.
  std::string watched_library;
  /// As `sqlite3_libversion_number`, by which the optimisations are named.
  int version_number = 0;
  /// Whether `Language::optimizer_off` works in this build.
  bool can_switch_optimizer_off = true;
};

/// How an exported finding is run without emifuzz.
struct Shell {
  /// For a maintainer to type.
  std::string_view usage;
  /// Lines of bash that define the function `run`. That reads a script, and prints a line for each row.
  std::string_view runner;
  /// The command of the shell's that prints the rest of its line.
  std::string_view echo;
  /// Extended regular expressions for its errors: those that are the engine's fault, and those that say that
  /// this release cannot run the script.
  std::string_view faults;
  std::string_view refusals;
};

/// A make of SQL engine.
struct Product {
  /// As its makers write it.
  std::string_view title;
  const mutators::sql::Language& language;
  /// Throws `targets::Unavailable`.
  Release (*load)(const DomainOptions&);
  /// What to do if that fails.
  std::string_view remedy;
  Shell shell;
  /// The first option names the release.
  std::vector<const Option*> options = {&kLibraryOption, &kDatabaseOption};
  decltype(System::clean_up) clean_up = System().clean_up;
  /// Only until export/shell_scripts.cpp uses `options.front()->name`.
  std::string_view release_option = options.front()->name;
};

// One for each file in products/, and listed in systems.cpp.
const Product& sqlite_product();
const Product& postgres_product();
const Product& duckdb_product();

/// The product that a finding's target names. Throws `std::invalid_argument`.
const Product& product_named(std::string_view name);

}  // namespace emifuzz::oracles::sql
