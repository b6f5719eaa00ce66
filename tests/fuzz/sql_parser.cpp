// A libFuzzer target for all that reads SQL text: see scripts/fuzz-parser.

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "mutators/sql/determinacy/obligations.h"
#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/engines/sqlite/language.h"

namespace sql = emifuzz::mutators::sql;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sql::Catalog catalog(emifuzz::oracles::sql::sqlite_language());
  const sql::Syntax& syntax = catalog.syntax();
  for (const sql::Node& tree : sql::parse_script({reinterpret_cast<const char*>(data), size}, syntax)) {
    const std::string printed = sql::print(tree, syntax);
    // The printer's parentheses can take a statement past the limit.
    if (const sql::Parsed again = sql::parse_statement(printed, syntax);
        !again.too_deep && !again.stop.starts_with("a chain") && again.tree != tree) {
      std::fprintf(stderr, "This does not parse to the tree that printed it: %s\n", printed.c_str());
      std::abort();
    }
    sql::constructs_in(tree, catalog.language());
    catalog.learn(tree);
    if (tree.is(sql::Kind::select)) sql::obligations_of(tree, catalog, true);
  }
  return 0;
}
