#include "oracles/sql/database.h"

#include <algorithm>
#include <array>

#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/split.h"

namespace emifuzz::oracles::sql {
namespace {

namespace m = mutators::sql;

const std::array<std::string, 2> kSchemaQueries = {"SELECT name, sql FROM sqlite_master",
                                                   "SELECT name, sql FROM sqlite_temp_master"};

m::Catalog catalog_from(std::span<const Result> schemas) {
  m::Catalog catalog;
  for (const Result& schema : schemas) {
    std::vector<std::pair<std::string_view, m::Node>> objects;
    for (const targets::sql::Row& row : schema.rows) {
      const auto* name = std::get_if<std::string>(&row.front());
      const auto* sql = std::get_if<std::string>(&row.back());
      if (name != nullptr && sql != nullptr && !name->starts_with("sqlite_"))
        objects.emplace_back(*name, m::parse_statement(*sql).tree);
    }
    // A virtual table tells which tables are its shadows, and a view needs the tables that it reads.
    const auto turn = [](const auto& object) {
      return object.second.is(m::Kind::create_virtual) ? 0 : object.second.is(m::Kind::create_view) ? 2 : 1;
    };
    for (const int now : {0, 1, 2}) {
      for (const auto& object : objects) {
        if (turn(object) == now && !catalog.is_shadow_table(object.first)) catalog.learn(object.second);
      }
    }
  }
  return catalog;
}

bool survived(const Result& result) { return result.status < Status::lost; }

}  // namespace

Database Database::with_short_values() {
  built_ = false;
  targets::sql::Limits limits = limits_;
  limits.value_bytes = 1 << 15;
  return {engine_, limits, language_};
}

Database Database::scratch() {
  built_ = false;
  return {engine_, limits_, language_};
}

void Database::replace_set_up(std::vector<std::string> set_up) {
  if (set_up == set_up_) return;
  set_up_ = std::move(set_up);
  catalog_.reset();
  built_ = false;
}

std::vector<Result> Database::run_from_scratch(std::span<const std::string> commands) {
  std::vector<std::string> all = {std::string(targets::sql::command::kOpen)};
  all.insert(all.end(), commands.begin(), commands.end());
  std::vector<Result> results = engine_.run(all, limits_);
  results.erase(results.begin());
  built_ = false;
  return results;
}

bool Database::accepts(std::string_view script) {
  std::vector<std::string> statements;
  for (const m::Piece& piece : m::split(script)) statements.emplace_back(piece.text);
  // A new database costs some engines as much as fifty queries.
  const bool leaves_no_trace =
      language_.is_typed && (script.starts_with("SELECT") || script.starts_with("SET"));
  const std::vector<Result> results = leaves_no_trace ? run(statements) : run_from_scratch(statements);
  return std::all_of(results.begin(), results.end(), [](const Result& result) { return result.ok(); });
}

std::vector<Result> Database::run(std::span<const std::string> commands) {
  if (!built_) {
    const std::vector<Result> built = run_from_scratch(set_up_);
    // What kills the set-up kills all that would follow it.
    if (const auto fatal = std::find_if_not(built.begin(), built.end(), survived); fatal != built.end())
      return {commands.size(), *fatal};
  }
  std::vector<Result> results = engine_.run(commands, limits_);
  built_ = std::all_of(results.begin(), results.end(), survived);
  return results;
}

Result Database::query(const std::string& statement) { return std::move(run({&statement, 1}).front()); }

std::optional<double> Database::time(std::span<const std::string> statements) {
  if (!built_) run({});
  const double before = engine_.cpu_seconds();
  if (!std::ranges::all_of(run(statements), &Result::ok)) return std::nullopt;
  return engine_.cpu_seconds() - before;
}

Result Database::extend(const std::string& statement) {
  Result result = query(statement);
  if (result.status == Status::gave_up) built_ = false;
  // In SQLite, a statement that fails may keep the rows that it had changed by then.
  if (result.ok() || (result.status == Status::failed && !language_.is_typed)) set_up_.push_back(statement);
  catalog_.reset();
  return result;
}

m::Catalog Database::declared_catalog(std::span<const std::string> more) const {
  m::Catalog catalog(language_);
  for (const std::span<const std::string> statements : {std::span<const std::string>(set_up_), more})
    for (const std::string& statement : statements)
      if (m::Lexer(statement).next().is("CREATE") || m::Lexer(statement).next().is("ALTER"))
        catalog.learn(m::parse_statement(statement).tree);
  return catalog;
}

const m::Catalog& Database::catalog() {
  if (!catalog_) catalog_ = language_.is_typed ? declared_catalog({}) : catalog_from(run(kSchemaQueries));
  return *catalog_;
}

m::Catalog Database::catalog_after(std::span<const std::string> preparation,
                                   std::span<const std::string> undo) {
  if (language_.is_typed) return declared_catalog(preparation);
  return catalog_from(excursion(preparation, kSchemaQueries, undo).of_queries);
}

Database::Excursion Database::excursion(std::span<const std::string> preparation,
                                        std::span<const std::string> queries,
                                        std::span<const std::string> undo) {
  Excursion seen = one_excursion(preparation, queries, undo);
  if (!language_.is_typed || !undo.empty() || preparation.empty() ||
      !std::ranges::all_of(seen.of_preparation, &Result::ok))
    return seen;
  // There an error ends the transaction, so the queries after it need another.
  for (std::size_t next = 1; next < queries.size(); ++next) {
    if (!seen.of_queries[next - 1].ok())
      std::ranges::move(one_excursion(preparation, queries.subspan(next), undo).of_queries,
                        seen.of_queries.begin() + static_cast<std::ptrdiff_t>(next));
  }
  return seen;
}

Database::Excursion Database::one_excursion(std::span<const std::string> preparation,
                                            std::span<const std::string> queries,
                                            std::span<const std::string> undo) {
  const bool changes_data = undo.empty() && !preparation.empty();
  std::vector<std::string> commands;
  if (changes_data) commands.push_back(language_.begin);
  commands.insert(commands.end(), preparation.begin(), preparation.end());
  commands.insert(commands.end(), queries.begin(), queries.end());
  if (changes_data) commands.insert(commands.end(), language_.roll_back.begin(), language_.roll_back.end());
  commands.insert(commands.end(), undo.begin(), undo.end());

  std::vector<Result> results = run(commands);
  const auto first = std::make_move_iterator(results.begin() + (changes_data ? 1 : 0));
  const auto middle = first + std::ssize(preparation);
  const auto last = middle + std::ssize(queries);
  built_ &= std::all_of(last.base(), results.end(), [](const Result& result) { return result.ok(); });
  built_ &= std::ranges::count(undo, targets::sql::command::kOpen) == 0;
  return {{first, middle}, {middle, last}};
}

}  // namespace emifuzz::oracles::sql
