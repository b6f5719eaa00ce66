#pragma once

#include <cstddef>
#include <optional>

#include "targets/duckdb/library.h"
#include "targets/sql/engine.h"

namespace emifuzz::targets::duckdb {

/// Reads the result of a statement, chunk by chunk. A value that is no number becomes a text much as DuckDB
/// would print it. Returns nothing if a column has a type whose storage the C API does not describe.
std::optional<sql::Result> read_rows(const Library& library, Library::Table& table, std::size_t most_rows);

}  // namespace emifuzz::targets::duckdb
