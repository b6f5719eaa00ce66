#pragma once

#include <string>

#include "mutators/sql/languages/language.h"
#include "mutators/sql/syntax/tree.h"

/// The generator and the relations take SQLite's liberties with syntax, such as 1 for TRUE, a JOIN without ON
/// or LIMIT -1. These spell the same as the standard does. What is standard already stays as it is.
namespace emifuzz::mutators::sql {

void standardise(Node& statement);

/// A statement, as `language` takes it.
std::string spelled_in(const Language& language, std::string statement);

}  // namespace emifuzz::mutators::sql
