#include "oracles/sql/engines/mysql/mysqltest.h"

#include <fmt/format.h>

#include "oracles/markdown.h"
#include "oracles/sql/engine_kind.h"
#include "oracles/sql/export/exports.h"

namespace emifuzz::oracles::sql::mysql {
namespace {

/// The session is one of its own, so that closing it takes back every setting.
constexpr std::string_view kMysqltest = R"(# {title}
# Fails on {engine} {version}. Found by emifuzz.
{needs}
CREATE DATABASE emifuzz CHARACTER SET utf8mb4;
connect (emifuzz, localhost, root,, emifuzz);
SET NAMES utf8mb4;
{commands}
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

}  // namespace

std::string mysqltest_file(const BugReport& bug) {
  const Script script = script_in(bug);
  const bool is_ordered = script.expect == Expectation::same_order || script.expect == Expectation::reversed;
  std::string commands;
  for (const Script::Section& section : script.sections) {
    if (section.commands.empty()) continue;
    commands += '\n';
    if (section.role == Script::Role::source && script.expect != Expectation::runs)
      commands += "--echo # The source\n";
    if (section.role == Script::Role::follow_up)
      commands += fmt::format("--echo # The follow-up must return {}\n", describe(script.expect));
    for (const std::string& statement : section.commands) {
      if (section.role != Script::Role::set_up && !is_ordered) commands += "--sorted_result\n";
      commands += as_command(statement);
    }
  }
  return fmt::format(
      kMysqltest, fmt::arg("title", one_line(bug.diagnosis.title)),
      fmt::arg("engine", engine_kind_named(bug.target.name).title),
      fmt::arg("version", one_line(bug.target.version)),
      fmt::arg("needs", bug.target.name == "mariadb" ? "\n--source include/have_innodb.inc\n" : ""),
      fmt::arg("commands", commands));
}

}  // namespace emifuzz::oracles::sql::mysql
