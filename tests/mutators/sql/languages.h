#pragma once

#include "mutators/sql/meaning/catalog.h"
#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/engines/duckdb/language.h"
#include "oracles/sql/engines/postgres/language.h"
#include "oracles/sql/engines/sqlite/language.h"

namespace emifuzz::mutators::sql {

inline const Language& sqlite() { return oracles::sql::sqlite_language(); }
inline const Language& postgres() { return oracles::sql::postgres_language(); }
inline const Language& duckdb() { return oracles::sql::duckdb_language(); }

inline Catalog catalog_of(std::string_view script, const Language& language) {
  Catalog catalog(language);
  for (const Node& statement : parse_script(script, language.syntax)) catalog.learn(statement);
  return catalog;
}

}  // namespace emifuzz::mutators::sql
