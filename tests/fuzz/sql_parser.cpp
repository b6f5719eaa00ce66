// A libFuzzer target for all that reads SQL text: see scripts/fuzz-parser.

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "mutators/sql/determinacy/obligations.h"
#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/scripts/script_file.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/engines/duckdb/language.h"
#include "oracles/sql/engines/mysql/language.h"
#include "oracles/sql/engines/postgres/language.h"
#include "oracles/sql/engines/sqlite/language.h"

namespace sql = emifuzz::mutators::sql;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace engines = emifuzz::oracles::sql;
  const std::array languages = {engines::sqlite_language, engines::postgres_language,
                                engines::duckdb_language, engines::mysql_language};
  sql::Catalog catalog(languages.at(size % languages.size())());
  const sql::Syntax& syntax = catalog.syntax();
  std::string script;
  try {
    script = sql::ScriptFile({reinterpret_cast<const char*>(data), size}, catalog.language()).plain();
  } catch (const std::invalid_argument&) {
    return 0;
  }
  for (const sql::Node& tree : sql::parse_script(script, syntax)) {
    const std::string printed = sql::print(tree, syntax);
    // The printer's parentheses can take a statement past the limit. An open-ended syntax keeps any nonsense
    // as
    // opaque text, and a check compares the results of such a statement and its print.
    if (const sql::Parsed again = sql::parse_statement(printed, syntax);
        !syntax.is_open_ended && !again.too_deep && !again.stop.starts_with("a chain") &&
        again.tree != tree) {
      std::fprintf(stderr, "This does not parse to the tree that printed it: %s\n", printed.c_str());
      std::abort();
    }
    sql::constructs_in(tree, catalog.language());
    catalog.learn(tree);
    if (tree.is(sql::Kind::select)) sql::obligations_of(sql::Analysis(tree, catalog), true);
  }
  return 0;
}
