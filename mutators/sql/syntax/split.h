#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "mutators/sql/syntax/syntax.h"

namespace emifuzz::mutators::sql {

/// A piece is one step of a script, as the engine's shell would cut it.
struct Piece {
  enum class Type : std::uint8_t {
    statement,
    /// A command of the shell starts with a dot, or with `Syntax::command_mark`.
    dot_command,
    comment,
    /// These lines follow a COPY FROM STDIN. The last is `\.`, unless the script is cut short.
    rows,
  };

  Type type;
  /// The text is a view of the script. A statement comes without its semicolon and the comments around it.
  std::string_view text;
  /// The piece starts on this line, counted from 1.
  int line;
  /// A test says that the engine may reject this statement.
  bool may_fail = false;
  /// The statement is an INSERT that stands for `rows`, with one row from each line.
  bool is_of_rows = false;
};

/// Splitting never fails: what is not SQL comes out as a statement, for the engine to reject.
std::vector<Piece> split(std::string_view script, const Syntax& syntax);

/// These judge by keywords alone, so they also serve for a statement that the parser does not know. A query
/// is there for the rows that it returns, and may still write, as SELECT INTO does.
bool is_query(std::string_view statement, const Syntax& syntax);
bool only_reads(std::string_view statement, const Syntax& syntax);

}  // namespace emifuzz::mutators::sql
