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
  /// The twin has each table as it is defined, with its indexes.
  indexed,
};

Node copy_columns(const std::vector<const Column*>& columns, const Node& source, const Node& target);

/// The next two take every table of a small catalog, so that queries can share the work. Of a larger one,
/// they take only those that the query reads.
bool copies_every_table(const Catalog& catalog);
/// Returns a statement whose tables and views are those of the twin.
Node on_twin(Node statement, const Catalog& catalog);
/// Returns statements that hide every ordinary table and view behind a temporary twin with the same rows. The
/// engine copies the rows itself, so no value passes through text. `storage` is one of
/// `Language::storage_engines`, or empty for the first.
std::vector<std::string> twin_statements(const Catalog& catalog, const Footprint& footprint, TwinForm form,
                                         bool keep_rowids, std::string_view storage = "");

/// Returns statements that empty every ordinary table and fill it again, last row first.
std::vector<std::string> refill_statements(const Catalog& catalog, const Footprint& footprint);

}  // namespace emifuzz::mutators::sql
