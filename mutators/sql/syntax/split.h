#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "mutators/sql/syntax/syntax.h"

namespace emifuzz::mutators::sql {

/// A piece is one step of a script, as the sqlite3 shell would cut it.
struct Piece {
  enum class Type : std::uint8_t { statement, dot_command, comment };

  Type type;
  /// The text is a view of the script. A statement comes without its semicolon and the comments around it.
  std::string_view text;
  /// The piece starts on this line, counted from 1.
  int line;
};

/// Splitting never fails: what is not SQL comes out as a statement, for the engine to reject.
std::vector<Piece> split(std::string_view script, const Syntax& syntax);

/// These judge by keywords alone, so they also serve for a statement that the parser does not know. A query
/// is there for the rows that it returns, and may still write, as SELECT INTO does.
bool is_query(std::string_view statement, const Syntax& syntax);
bool only_reads(std::string_view statement, const Syntax& syntax);

/// Returns the statements and queries of a sqllogictest file that `engine` is to run without error, as a
/// script in which each keeps its line. Returns nothing if the text is no such file.
std::optional<std::string> script_from_sqllogictest(std::string_view text, std::string_view engine);

}  // namespace emifuzz::mutators::sql
