#pragma once

// TRANSITIONAL
#include "mutators/sql/languages/standard.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {

inline std::string spelled_in(const Language& language, std::string statement) {
  return language.is_typed ? spell(parse_statement(statement).tree, language.syntax) : statement;
}

}  // namespace emifuzz::mutators::sql
