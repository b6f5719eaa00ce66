#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "oracles/markdown.h"
#include "oracles/sql/engine_kind.h"
#include "oracles/sql/export/answer.h"
#include "oracles/sql/export/exports.h"
#include "targets/sql/shell_commands.h"

namespace emifuzz::oracles::sql {
namespace {

using Role = Script::Role;

/// Writes a value as a runner does in a column of type T.
std::string runner_text(const m::Node& value) {
  if (m::is_null_literal(value)) return "NULL";
  const bool is_string = value.text.starts_with('\'');
  const bool is_short_number = value.text.size() <= 15 &&
                               value.text.find_first_not_of("-.0123456789") == std::string::npos &&
                               value.text != "-0.0";
  if (!value.is(m::Kind::literal) || (!is_string && !is_short_number && !m::is_integer_literal(value))) {
    throw std::invalid_argument("runners do not agree on how to write one of the values");
  }
  std::string text = is_string ? m::string_value(value.text) : value.text;
  std::replace_if(text.begin(), text.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '@');
  return text.empty() ? "(empty)" : text;
}

/// Writes one value a line.
std::string results_of(const std::vector<m::Node>& rows, bool sorted) {
  std::vector<std::vector<std::string>> texts;
  for (const m::Node& row : rows) {
    std::vector<std::string>& values = texts.emplace_back();
    for (const m::Node& value : row.kids) values.push_back(runner_text(value));
  }
  if (sorted) std::sort(texts.begin(), texts.end());
  std::string lines;
  for (const std::vector<std::string>& values : texts) {
    for (const std::string& value : values) lines += value + "\n";
  }
  return lines;
}

/// A record ends at an empty line, and a runner takes a line that starts with # for a comment.
const std::string& as_record(const std::string& statement) {
  for (const char* unsafe : {"\n\n", "\n\r\n", "\n#", "\n----"}) {
    if (m::mentions(statement, unsafe))
      throw std::invalid_argument("a statement has a line that would end its record");
  }
  if (targets::sql::is_shell_command(statement))
    throw std::invalid_argument("the format has no equivalent of " + one_line(statement));
  return statement;
}

std::string statement_records(const std::vector<std::string>& statements) {
  std::string records;
  for (const std::string& statement : statements)
    records += fmt::format("\nstatement ok\n{}\n", as_record(statement));
  return records;
}

/// Opens the record of a query that has returned one of two results. Throws if a runner cannot tell them
/// apart.
std::string query_heading(std::string_view one, std::string_view other, bool ordered) {
  const auto left = rows_in(one);
  const auto right = rows_in(other);
  if (!left || !right || (left->empty() && right->empty()))
    throw std::invalid_argument("the queries return too much; reduce the finding first");
  if (results_of(*left, !ordered) == results_of(*right, !ordered))
    throw std::invalid_argument("the results differ only in type, which the format does not compare");
  return fmt::format("\nquery {} {}", std::string((left->empty() ? right : left)->front().kids.size(), 'T'),
                     ordered ? "nosort" : "rowsort");
}

}  // namespace

std::string sqllogictest_file(const BugReport& bug) {
  const Script script = script_in(bug);
  std::string text = fmt::format("# {}\n# Fails on {} {}. Found by emifuzz.\n", one_line(bug.diagnosis.title),
                                 engine_kind_named(bug.target.name).title, one_line(bug.target.version));
  if (script.returned.empty()) {
    for (const Script::Section& section : script.sections) text += statement_records(section.commands);
    return text;
  }
  const bool ordered = script.expect == Expectation::same_order;
  if (const std::optional<WrongQuery> wrong = wrong_query_of(bug, script);
      wrong && wrong->queries.size() == 1)
    return text + statement_records(wrong->set_up) +
           fmt::format("{}\n{}\n----\n{}", query_heading(wrong->actual, wrong->right, ordered),
                       as_record(wrong->queries.front()), results_of(*rows_in(wrong->right), !ordered));

  if ((script.expect != Expectation::equal && !ordered) || script.commands_of(Role::source).size() != 1 ||
      script.commands_of(Role::follow_up).size() != 1) {
    throw std::invalid_argument(
        "the format can only say that two queries return the same rows; the shell format can say the rest");
  }
  const std::string query = query_heading(script.returned.front(), script.returned.back(), ordered);
  // No runner takes a shell command that switches optimisations off, so the file states the rows instead.
  const bool states_rows =
      script.relation == "optimizations-off" &&
      std::ranges::any_of(engine_kind_named(bug.target.name).traits.language.optimizer_off,
                          targets::sql::is_shell_command);
  text += states_rows ? "# The rows below are those that come back with all optimisations off.\n"
                      : "# Queries with the same label must agree. It is not known which of them is wrong.\n";
  for (const Script::Section& section : script.sections) {
    if (section.role == Role::set_up) {
      text += statement_records(section.commands);
    } else if (states_rows) {
      return text + fmt::format("{}\n{}\n----\n{}", query, as_record(section.commands.front()),
                                results_of(*rows_in(script.returned.back()), !ordered));
    } else {
      text += fmt::format("{} same-rows\n{}\n----\n", query, as_record(section.commands.front()));
    }
  }
  return text;
}

}  // namespace emifuzz::oracles::sql
