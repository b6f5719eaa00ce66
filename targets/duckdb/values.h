#pragma once

#include <cstddef>

#include "targets/duckdb/library.h"
#include "targets/sql/engine.h"

namespace emifuzz::targets::duckdb {

/// Reads the result of a statement, chunk by chunk. A date, a time, an interval or a blob becomes the text
/// that DuckDB would print. The result is `failed` if a column has a nested or rarer type.
sql::Result read_rows(const Library& library, Library::Table& table, std::size_t most_rows);

}  // namespace emifuzz::targets::duckdb
