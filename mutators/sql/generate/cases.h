#pragma once

#include <span>
#include <string>
#include <string_view>

#include "mutators/emphasis.h"
#include "mutators/random.h"
#include "mutators/sql/generate/samples.h"
#include "mutators/sql/meaning/catalog.h"
#include "mutators/sql/meaning/dialect.h"

namespace emifuzz::mutators::sql {

/// Returns a script that builds a small database and then queries it.
std::string generate_case(const Dialect& dialect, Random& random, const Emphasis& emphasis = {});

/// Returns a mutant of `script`. `seen_values` are literals that earlier queries returned, for use as
/// constants.
std::string mutate_case(std::string_view script, std::span<const std::string> seen_values,
                        const Dialect& dialect, Random& random, const Emphasis& emphasis = {});

/// Returns the database of `script`, perhaps with a table of `other`, and queries that mix parts of both.
std::string cross_cases(std::string_view script, std::string_view other, const Dialect& dialect,
                        Random& random);

/// Returns only queries, over a user's database: mutants of those in `script`, and fresh ones.
std::string queries_over(const Catalog& catalog, const Samples& samples, std::string_view script,
                         const Dialect& dialect, Random& random, const Emphasis& emphasis);

}  // namespace emifuzz::mutators::sql
