#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mutators/sql/meaning/catalog.h"

namespace emifuzz::mutators::sql {

enum class TwinForm : std::uint8_t {
  /// The twin has no indexes, keys or constraints, and stores generated columns as plain ones.
  plain,
  /// The twin has each table as it is defined, but with its columns in reverse order.
  reversed_columns,
};

Node copy_columns(const std::vector<const Column*>& columns, const Node& source, const Node& target);

/// Returns statements that hide every ordinary table and view behind a temporary twin with the same rows. The
/// engine copies the rows itself, so no value passes through text.
std::vector<std::string> twin_statements(const Catalog& catalog, TwinForm form, bool keep_rowids);

/// Returns statements that empty every ordinary table and fill it again, last row first.
std::vector<std::string> refill_statements(const Catalog& catalog);

}  // namespace emifuzz::mutators::sql
