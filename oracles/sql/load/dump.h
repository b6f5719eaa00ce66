#pragma once

#include <string>
#include <string_view>

#include "mutators/sql/syntax/split.h"
#include "oracles/sql/database.h"
#include "oracles/sql/engine_kind.h"

namespace emifuzz::oracles::sql {

/// Builds a user's data from SQL on one engine, to learn which statements it takes and what the tables hold.
/// Every method throws `targets::Unavailable` with the file, the line and the cause.
class DumpReader {
 public:
  DumpReader(const DomainOptions& options, targets::sql::Engine& engine, const EngineTraits& traits);

  /// Runs the statements of a file's text.
  void add_script(const std::string& path, std::string_view bytes);
  /// Runs one statement of `path`. Messages name its line unless that is 0.
  void add_statement(const std::string& path, const m::Piece& piece);
  /// Returns how many values a row of this table takes, or 0 if there is no such table.
  std::size_t width_of(std::string_view table);
  UserData finish() &&;

 private:
  int line_of_bad_row(const m::Piece& insert);

  Database database_;
  bool keeps_going_;
  UserData data_;
};

/// Returns the bytes of a file that is within the limit of size.
std::string read_user_file(const std::string& path);
/// Throws `targets::Unavailable` if a dump has the first line that its tool writes, and not the last.
void require_whole_dump(const std::string& path, std::string_view bytes, std::string_view first_line,
                        std::string_view last_line);
/// Keeps some values of these columns, which come first in the rows.
void add_sample_rows(const std::vector<std::string>& columns, const Rows& rows, m::Samples& samples);

}  // namespace emifuzz::oracles::sql
