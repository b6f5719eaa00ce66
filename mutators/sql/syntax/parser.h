#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/syntax/syntax.h"

namespace emifuzz::mutators::sql {

/// The parser follows parentheses, subqueries and prefix operators to this depth.
inline constexpr int kMaxNesting = 400;
/// No tree is taller than this, so every walk may recurse. Each link of a chain such as `a OR b OR c` adds a
/// level.
inline constexpr int kMaxHeight = 1200;

struct Parsed {
  /// The tree is numbered. A query that the parser does not know has an opaque body, and any other such
  /// statement is one `Kind::raw` node.
  Node tree;
  /// The tree is raw because the statement nests deeper than `kMaxNesting`.
  bool too_deep = false;
  /// For either of those, this says where the parser stopped.
  std::string stop;
};

Parsed parse_statement(std::string_view sql, const Syntax& syntax);
std::optional<Node> parse_expression(std::string_view sql, const Syntax& syntax);

/// Returns the statements of a script, without its comments and dot-commands.
std::vector<Node> parse_script(std::string_view script, const Syntax& syntax);
/// Prints one statement a line.
std::string print_script(const std::vector<Node>& statements, const Syntax& syntax);

}  // namespace emifuzz::mutators::sql
