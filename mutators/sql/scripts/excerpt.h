#pragma once

#include <string>

#include "mutators/random.h"
#include "mutators/sql/scripts/script_file.h"

namespace emifuzz::mutators::sql {

/// Says whether a file is small, and has no query before the end of its set-up.
bool is_whole_case(const ScriptFile& file, const Syntax& syntax);
/// Cuts a case of a campaign's size out of a file: a query at random, those right after it, and the
/// statements before it that they seem to need. Of a file without a query, it takes a table or two with some
/// of their rows.
std::string case_from(const ScriptFile& file, const Syntax& syntax, Random& random);

}  // namespace emifuzz::mutators::sql
