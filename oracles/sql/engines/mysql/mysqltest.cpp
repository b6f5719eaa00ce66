#include "oracles/sql/engines/mysql/mysqltest.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/printer.h"
#include "oracles/markdown.h"
#include "oracles/sql/engine_kind.h"
#include "oracles/sql/export/answer.h"
#include "oracles/sql/export/exports.h"

namespace emifuzz::oracles::sql::mysql {
namespace {

/// The session is one of its own, so that closing it takes back every setting.
constexpr std::string_view kMysqltest = R"(# {title}
# Fails on {engine} {version}. Found by emifuzz.
{needs}
--disable_query_log
--disable_result_log
CREATE DATABASE emifuzz CHARACTER SET utf8mb4;
connect (emifuzz, localhost, root,, emifuzz);
SET NAMES utf8mb4;
{commands}
--echo # No mismatch.
connection default;
disconnect emifuzz;
DROP DATABASE emifuzz;
)";

/// mysqltest would end a statement at any semicolon outside quotes, and read a word such as `let` as its own.
std::string as_command(const std::string& statement) {
  if (!m::mentions(statement, ";") && !m::mentions(statement, "\n")) return statement + ";\n";
  std::string end = "//";
  while (m::mentions(statement, end)) end += '/';
  return fmt::format("delimiter {0};\nquery {1} {0}\ndelimiter ;{0}\n", end, statement);
}

/// mysqltest cannot compare results, so each side writes its rows to a file, and Perl compares those.
constexpr std::string_view kPerlCheck = R"perl(let DATADIR = `SELECT @@datadir`;
perl;
sub rows_of {{
  my @lines;
  for my $name (@_) {{
    my $path = "$ENV{{DATADIR}}/emifuzz/$name";
    open my $file, '<', $path or die "$path: $!";
    push @lines, <$file>;
    unlink $path;
  }}
  chomp @lines;
  return @lines;
}}
sub text_of {{
  my @rows = map {{ join ', ', map {{ /^-?\d+\.\d+$/ ? $_ + 0 : $_ }} split /\t/, $_, -1 }} @_;
  return join '; ', {sort}@rows;
}}
my ($actual, $expected) = (text_of(rows_of({actual})), text_of({expected}));
die "got [$actual], and not [$expected]\n" if $actual ne $expected;
EOF
)perl";

std::string as_commands(const std::vector<std::string>& statements) {
  std::string commands;
  for (const std::string& statement : statements) commands += as_command(statement);
  return commands;
}

/// Adds the commands that write the rows of each query to a file, and returns the files' names for Perl.
std::string write_rows(const std::vector<std::string>& queries, std::string_view stem,
                       std::string& commands) {
  std::vector<std::string> names;
  for (const std::string& query : queries) {
    names.push_back(fmt::format("'{}{}.txt'", stem, names.size()));
    commands += as_command(fmt::format("{} INTO OUTFILE {}", query, names.back()));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

/// Returns nothing if the server might write a value otherwise.
std::optional<std::string> perl_rows(const std::string& description) {
  const auto rows = rows_in(description);
  if (!rows) return std::nullopt;
  std::vector<std::string> lines;
  for (const m::Node& row : *rows) {
    std::vector<std::string> values;
    for (const m::Node& value : row.kids) {
      const std::string text = m::print(value, m::kNotation);
      const std::string plain =
          value.is(m::Kind::literal) && text.starts_with('\'') ? m::string_value(text) : text;
      const auto is_plain = [&](char letter) {
        return std::isdigit(static_cast<unsigned char>(letter)) != 0 || letter == '-' || letter == '.' ||
               (plain != text &&
                (std::isalpha(static_cast<unsigned char>(letter)) != 0 || letter == ' ' || letter == ':'));
      };
      if (text != "NULL" && (plain.empty() || !std::ranges::all_of(plain, is_plain))) return std::nullopt;
      values.push_back(text == "NULL" ? R"(\\N)" : plain);
    }
    lines.push_back(fmt::format("\"{}\"", fmt::join(values, R"(\t)")));
  }
  return fmt::to_string(fmt::join(lines, ", "));
}

std::string commands_of(const BugReport& bug, const Script& script) {
  const bool in_order = script.expect == Expectation::same_order;
  std::string commands;
  std::array<std::string, 2> sides;
  const std::optional<WrongQuery> wrong = wrong_query_of(bug, script);
  if (const auto right = wrong ? perl_rows(wrong->right) : std::nullopt) {
    commands = as_commands(wrong->set_up);
    sides = {write_rows(wrong->queries, "a", commands), *right};
  } else if (script.returned.empty()) {
    for (const Script::Section& section : script.sections) commands += as_commands(section.commands);
    return commands;
  } else if (script.expect == Expectation::equal || in_order) {
    for (const Script::Section& section : script.sections) {
      if (section.role == Script::Role::set_up) commands += as_commands(section.commands);
      if (section.role == Script::Role::source) sides[0] = write_rows(section.commands, "a", commands);
      if (section.role == Script::Role::follow_up)
        sides[1] = "rows_of(" + write_rows(section.commands, "b", commands) + ")";
    }
  } else {
    throw std::invalid_argument(
        "the format can only say that two queries return the same rows; the shell format can say the rest");
  }
  return commands + '\n' +
         fmt::format(kPerlCheck, fmt::arg("sort", in_order ? "" : "sort "), fmt::arg("actual", sides[0]),
                     fmt::arg("expected", sides[1]));
}

}  // namespace

std::string mysqltest_file(const BugReport& bug) {
  const std::string commands = '\n' + commands_of(bug, script_in(bug));
  return fmt::format(
      kMysqltest, fmt::arg("title", one_line(bug.diagnosis.title)),
      fmt::arg("engine", engine_kind_named(bug.target.name).title),
      fmt::arg("version", one_line(bug.target.version)),
      fmt::arg("needs", bug.target.name == "mariadb" ? "\n--source include/have_innodb.inc\n" : ""),
      fmt::arg("commands", commands));
}

}  // namespace emifuzz::oracles::sql::mysql
