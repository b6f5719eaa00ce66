#include "oracles/sql/engines/sqlite/tcl_test.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "mutators/sql/syntax/printer.h"
#include "oracles/markdown.h"
#include "oracles/sql/export/answer.h"
#include "oracles/sql/export/exports.h"
#include "targets/sql/shell_commands.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::string_view kTclTest = R"tcl(# {title}
# Fails on SQLite {version}. Found by emifuzz.

set testdir [file dirname $argv0]
source $testdir/tester.tcl
set testprefix repro
{needs}{helper}
{tests}finish_test
)tcl";

constexpr std::string_view kTclRows = R"tcl(
# Returns each row as SQL literals, so that 1, 1.0 and '1' differ.
proc rows {sql} {
  set rows {}
  set stmt [sqlite3_prepare_v2 db $sql -1 tail]
  while {[sqlite3_step $stmt] eq "SQLITE_ROW"} {
    set row {}
    for {set i 0} {$i < [sqlite3_column_count $stmt]} {incr i} {
      switch [sqlite3_column_type $stmt $i] {
        NULL    { lappend row NULL }
        TEXT    { lappend row '[string map {' ''} [sqlite3_column_text $stmt $i]]' }
        BLOB    { lappend row x'[binary encode hex [sqlite3_column_blob $stmt $i]]' }
        FLOAT   { lappend row [sqlite3_column_double $stmt $i] }
        default { lappend row [sqlite3_column_text $stmt $i] }
      }
    }
    lappend rows [join $row ", "]
  }
  sqlite3_finalize $stmt
  return $rows
}
)tcl";

/// Braces quote all but themselves and a backslash.
std::string tcl_word(std::string_view text) {
  if (text.find_first_of("{}\\") == std::string_view::npos) return fmt::format("{{{}}}", text);
  std::string word = "\"";
  for (const char letter : text)
    word.append(std::string_view("\"$[]{}\\").find(letter) == std::string_view::npos ? "" : "\\")
        .push_back(letter);
  return word + '"';
}

/// Returns the commands that run some statements.
std::string tcl_set_up(const std::vector<std::string>& commands) {
  std::string text;
  for (const std::string& command : commands) {
    if (const std::optional<unsigned> mask = targets::sql::mask_in(command); mask == ~0U) {
      text += "  optimization_control db all off\n  db cache flush\n";
    } else if (targets::sql::is_shell_command(command)) {
      throw std::invalid_argument("the format has no equivalent of " + one_line(command));
    } else {
      text += fmt::format("  db eval {}\n", tcl_word(command));
    }
  }
  return text;
}

std::string tcl_rows(const std::vector<std::string>& queries, bool in_order) {
  std::string list;
  for (const std::string& query : queries) list += fmt::format(" [rows {}]", tcl_word(query));
  return fmt::format("{}{}{}",
                     in_order              ? "concat"
                     : queries.size() == 1 ? "lsort"
                                           : "lsort [concat",
                     list, in_order || queries.size() == 1 ? "" : "]");
}

/// Returns nothing if Tcl would write a value otherwise than SQL does.
std::optional<std::string> tcl_result(const std::string& description, bool in_order) {
  std::vector<std::string> lines;
  const auto rows = rows_in(description);
  if (!rows) return std::nullopt;
  for (const m::Node& row : *rows) {
    std::string& line = lines.emplace_back();
    for (const m::Node& value : row.kids) {
      const std::string text = m::print(value, m::kNotation);
      const bool is_string = value.is(m::Kind::literal) && text.starts_with('\'');
      const bool is_short_number = text.find_first_not_of("-.0123456789") == std::string::npos &&
                                   (text.size() < 12 || !m::mentions(text, "."));
      if (!is_string && !is_short_number && text != "NULL") return std::nullopt;
      line += (line.empty() ? "" : ", ") + text;
    }
  }
  if (!in_order) std::ranges::sort(lines);
  std::string list = "[list";
  for (const std::string& line : lines) list += " " + tcl_word(line);
  return list + "]";
}

std::string tcl_tests(const BugReport& bug, const Script& script) {
  if (script.returned.empty()) {
    std::string body;
    for (const Script::Section& section : script.sections) body += tcl_set_up(section.commands);
    return fmt::format("do_test 1.0 {{\n{}  list\n}} {{}}\n\n", body);
  }
  const bool in_order = script.expect == Expectation::same_order;
  const std::optional<WrongQuery> wrong = wrong_query_of(bug, script);
  if (const auto right = wrong ? tcl_result(wrong->right, in_order) : std::nullopt)
    return fmt::format("do_test 1.0 {{\n{}  {}\n}} {}\n\n", tcl_set_up(wrong->set_up),
                       tcl_rows(wrong->queries, in_order), *right);
  if (script.expect != Expectation::equal && !in_order)
    throw std::invalid_argument(
        "the format can only say that two queries return the same rows; the shell format can say the rest");
  std::string body;
  for (const Script::Section& section : script.sections)
    body += section.role == Script::Role::set_up
                ? tcl_set_up(section.commands)
                : fmt::format("  set {} [{}]\n", section.role == Script::Role::source ? "a" : "b",
                              tcl_rows(section.commands, in_order));
  return fmt::format("do_test 1.0 {{\n{}  string equal $a $b\n}} 1\n\n", body);
}

}  // namespace

std::string tcl_test(const BugReport& bug) {
  const Script script = script_in(bug);
  std::string needs;
  for (const auto& [module, capability] :
       {std::pair("USING fts5", "fts5"), {"USING fts4", "fts3"}, {"USING rtree", "rtree"}})
    if (m::mentions(bug.failure.repro, module))
      needs += fmt::format("ifcapable !{} {{ finish_test; return }}\n", capability);
  return fmt::format(kTclTest, fmt::arg("needs", needs), fmt::arg("title", one_line(bug.diagnosis.title)),
                     fmt::arg("version", one_line(bug.target.version)),
                     fmt::arg("helper", script.returned.empty() ? "" : kTclRows),
                     fmt::arg("tests", tcl_tests(bug, script)));
}

}  // namespace emifuzz::oracles::sql
