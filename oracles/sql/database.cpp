#include "oracles/sql/database.h"

#include <algorithm>
#include <ranges>

#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/split.h"
#include "oracles/sql/literals.h"
#include "targets/sql/shell_commands.h"

namespace emifuzz::oracles::sql {
namespace {

bool survived(const Result& result) { return result.status < Status::lost; }

}  // namespace

std::vector<std::string> concatenate(std::initializer_list<std::span<const std::string>> parts) {
  std::vector<std::string> all;
  for (const auto part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

std::vector<std::string> statements_in(std::string_view script, const m::Syntax& syntax) {
  std::vector<std::string> statements;
  for (const m::Piece& piece : m::split(script, syntax))
    if (piece.type == m::Piece::Type::statement) statements.emplace_back(piece.text);
  return statements;
}

Database Database::scratch() {
  built_ = false;
  return {engine_, limits_, traits_};
}

void Database::replace_set_up(std::vector<std::string> set_up) {
  if (set_up == set_up_) return;
  set_up_ = std::move(set_up);
  catalog_.reset();
  built_ = false;
}

std::vector<Result> Database::run_from_scratch(std::span<const std::string> statements) {
  built_ = false;
  if (engine_.reset().engine_died()) return {statements.size(), {Status::lost, "the engine had died"}};
  return run_lines(engine_, statements, limits_);
}

bool Database::accepts(std::string_view script) {
  const std::vector<std::string> statements = statements_in(script, syntax());
  // A new database costs some engines as much as fifty queries.
  const bool leaves_no_trace = script.starts_with("SELECT") || script.starts_with("SET");
  return std::ranges::all_of(leaves_no_trace ? run(statements) : run_from_scratch(statements), &Result::ok);
}

std::optional<Result> Database::build() {
  if (built_) return std::nullopt;
  const std::vector<Result> results = run_from_scratch(set_up_);
  const auto fatal = std::ranges::find_if_not(results, survived);
  built_ = fatal == results.end();
  return built_ ? std::nullopt : std::optional(*fatal);
}

std::vector<Result> Database::run(std::span<const std::string> statements) {
  if (const std::optional<Result> fatal = build()) return {statements.size(), *fatal};
  std::vector<Result> results = run_lines(engine_, statements, limits_);
  built_ = std::ranges::all_of(results, survived) &&
           (std::ranges::all_of(results, &Result::ok) || !is_in_transaction());
  return results;
}

bool Database::is_in_transaction() const {
  if (!traits_.restoration.error_ends_transaction) return false;
  for (const std::string& statement : std::views::reverse(set_up_)) {
    m::Lexer lexer(statement, syntax());
    const m::Token verb = lexer.next();
    if (verb.is("BEGIN") || verb.is("SAVEPOINT")) return true;
    if (verb.is("COMMIT")) return false;
    if (verb.is("ROLLBACK")) return m::mentions(m::upper(statement), " TO ");
  }
  return false;
}

Result Database::query(const std::string& statement) { return std::move(run({&statement, 1}).front()); }

std::optional<double> Database::time(std::span<const std::string> statements) {
  build();
  const double before = engine_.cpu_seconds();
  if (!std::ranges::all_of(run(statements), &Result::ok)) return std::nullopt;
  return engine_.cpu_seconds() - before;
}

std::vector<std::uint32_t> Database::plan_features(const std::string& query) {
  if (build()) return {};
  targets::sql::PlanFeatures features = engine_.plan_features(query, limits_);
  built_ = survived({features.status});
  return std::move(features.hashes);
}

bool Database::cache_queries(bool is_on) {
  if (build()) return false;
  const Result result = engine_.cache_queries(is_on);
  built_ = survived(result);
  return result.ok();
}

Result Database::extend(const std::string& statement) {
  Result result = query(statement);
  if (result.status == Status::gave_up) built_ = false;
  if (result.ok() || (result.status == Status::failed && traits_.restoration.failure_keeps_changes))
    set_up_.push_back(statement);
  catalog_.reset();
  return result;
}

const m::Catalog& Database::catalog() {
  if (!catalog_) catalog_ = inspector().catalog(*this, {}, {});
  return *catalog_;
}

PreparedResults Database::run_and_restore(std::span<const std::string> preparation,
                                          std::span<const std::string> queries,
                                          std::span<const std::string> undo) {
  const Restoration& how = traits_.restoration;
  const bool changes_data = undo.empty() && !preparation.empty();
  const bool rolls_back = changes_data && !is_in_transaction() &&
                          std::ranges::all_of(preparation, how.can_roll_back) &&
                          std::ranges::all_of(queries, how.can_roll_back);
  const bool rebuilds =
      (changes_data && !rolls_back) || std::ranges::count(undo, targets::sql::command::kOpen) > 0;
  const std::span begin(&how.begin, rolls_back ? 1 : 0);
  if (rolls_back) undo = how.roll_back;

  PreparedResults seen;
  do {
    const auto rest = queries.subspan(seen.of_queries.size());
    std::vector<Result> results = run(concatenate({begin, preparation, rest, undo}));
    const auto first = results.begin() + std::ssize(begin);
    const auto middle = first + std::ssize(preparation);
    auto last = middle + std::ssize(rest);
    built_ &= !rebuilds && std::ranges::all_of(last, results.end(), &Result::ok);
    // The queries after such an error need another transaction.
    if (rolls_back && how.error_ends_transaction && std::ranges::all_of(first, middle, &Result::ok))
      last = std::ranges::next(std::ranges::find_if_not(middle, last, &Result::ok), 1, last);
    if (seen.of_queries.empty()) std::move(first, middle, std::back_inserter(seen.of_preparation));
    seen.of_queries.insert(seen.of_queries.end(), std::move_iterator(middle), std::move_iterator(last));
  } while (seen.of_queries.size() < queries.size());
  return seen;
}

m::Dialect probe_dialect(targets::sql::Engine& engine, const EngineTraits& traits) {
  Database database(engine, kPatientLimits, traits);
  const std::string listing(traits.language.switches_query);
  std::vector<m::Switch> switches;
  for (const Row& row : listing.empty() ? Rows() : database.query(listing).rows)
    switches.push_back({text_of(row.at(0)), text_of(row.at(1)), text_of(row.at(2))});
  m::FunctionCatalog functions;
  const std::string function_listing(traits.language.functions_query);
  for (const Row& row : function_listing.empty() ? Rows() : database.query(function_listing).rows)
    functions.add(text_of(row.at(0)), text_of(row.at(1)), std::get<std::int64_t>(row.at(2)));
  return m::Dialect::probe([&](std::string_view script) { return database.accepts(script); }, traits.language,
                           std::move(switches), std::move(functions));
}

}  // namespace emifuzz::oracles::sql
