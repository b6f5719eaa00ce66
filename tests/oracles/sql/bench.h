#pragma once

#include <algorithm>
#include <fstream>
#include <initializer_list>
#include <sstream>

#include "oracles/sql/check/checker.h"
#include "oracles/sql/engine_kind.h"
#include "targets/sqlite/engine.h"

namespace emifuzz::oracles::sql {

inline constexpr targets::sql::Limits kTestLimits = {.steps = 100'000, .rows = 2'000};

/// Probes the system's SQLite, and leaves out the features whose probe holds one of these words.
inline m::Dialect system_dialect(std::initializer_list<std::string_view> without = {}) {
  targets::sqlite::Engine engine(targets::sqlite::Library::load(""));
  Database database(engine, kTestLimits, sqlite_kind().traits);
  return m::Dialect::probe(
      [&](std::string_view script) {
        return database.accepts(script) &&
               std::none_of(without.begin(), without.end(),
                            [&](std::string_view word) { return m::mentions(script, word); });
      },
      database.language());
}

/// Checks a case on a database of the test's choosing, under one relation or, if that is empty, all.
inline Report check_on(Database& database, const m::Dialect& dialect, const std::string& text,
                       CheckOptions options, std::string_view only = "") {
  std::vector<const Relation*> chosen;
  for (const Relation& relation : relations()) {
    if (relation.suits(dialect.language()) &&
        (only.empty() ? !relation.info.is_opt_in : relation.info.name == only))
      chosen.push_back(&relation);
  }
  const CheckContext context{dialect, chosen, only.empty() ? 2U : 0U};
  const Case source{"case.sql", text};
  return Checker(context, database, source, options).run(m::split(source.text, database.syntax()));
}

inline Report check_on(targets::sql::Engine& engine, const m::Dialect& dialect, const std::string& text,
                       CheckOptions options, std::string_view only = "") {
  const EngineKind& engine_kind = engine_kind_named(dialect.language().name);
  // Only SQLite counts its steps. The others' limits are times, which a busy machine would stretch.
  Database database(engine, &engine_kind == &sqlite_kind() ? kTestLimits : kPatientLimits,
                    engine_kind.traits);
  return check_on(database, dialect, text, std::move(options), only);
}

inline std::ptrdiff_t count_of(const Report& report, Outcome outcome, std::string_view relation = "") {
  return std::count_if(report.verdicts.begin(), report.verdicts.end(), [&](const Verdict& verdict) {
    return verdict.outcome == outcome && (relation.empty() || verdict.relation == relation);
  });
}

inline std::string text_of_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace emifuzz::oracles::sql
