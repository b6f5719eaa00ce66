#pragma once

#include <map>
#include <optional>

#include "oracles/sql/engines/traits.h"
#include "oracles/sql/literals.h"
#include "oracles/sql/session.h"
#include "targets/sql/engine.h"

namespace emifuzz::oracles::sql {

using targets::sql::Result;
using targets::sql::Status;

/// A generated statement that needs more than a few milliseconds is not worth its time; a user's may be.
inline constexpr targets::sql::Limits kCampaignLimits = {.steps = 100'000, .rows = 2'000};
inline constexpr targets::sql::Limits kPatientLimits = {.steps = 50'000'000, .rows = 1'000'000};

std::vector<std::string> concatenate(std::initializer_list<std::span<const std::string>> parts);
/// Says whether a side of an experiment is a change that returns rows.
inline bool changes_rows(const std::string& statement) { return statement.starts_with("DELETE "); }
/// Returns the statements of a script, without its comments and shell commands.
std::vector<std::string> statements_in(std::string_view script, const m::Syntax& syntax);

struct PreparedResults {
  std::vector<Result> of_preparation;
  std::vector<Result> of_queries;
};

/// The database that a set-up builds. Whenever its state may have changed, it is rebuilt before its next use.
/// Wherever it takes statements, it takes the commands of targets/sql/shell_commands.h too.
class Database {
 public:
  Database(targets::sql::Engine& engine, targets::sql::Limits limits, const EngineTraits& traits,
           Database* baseline = nullptr)
      : engine_(engine), limits_(limits), traits_(traits), baseline_(baseline) {}

  [[nodiscard]] const m::Language& language() const { return traits_.language; }
  [[nodiscard]] const m::Syntax& syntax() const { return traits_.language.syntax; }
  [[nodiscard]] const Inspector& inspector() const { return traits_.inspector; }
  [[nodiscard]] const WorkLimits& work_limits() const { return traits_.work_limits; }
  [[nodiscard]] const Restoration& restoration() const { return traits_.restoration; }
  [[nodiscard]] bool is_plain_unoptimized() const { return traits_.is_plain_unoptimized; }
  /// Says whether the next statement can run without building the database first.
  [[nodiscard]] bool is_built() const { return built_; }
  /// Says whether `run_and_restore` has statements that take this preparation back, and needs no transaction.
  [[nodiscard]] bool can_undo(std::span<const std::string> preparation) const;
  /// Returns the same database on the other release, or null if there is none.
  Database* baseline();
  /// Says whether a query gives the same rows there. The answer is kept while the set-up stands.
  bool agrees_with_baseline(const std::string& query);

  /// Returns a database without set-up on the same engine. It may be used until this one is used again.
  [[nodiscard]] Database scratch();
  void limit_queries(std::uint64_t steps) { limits_.query_steps = steps; }
  void limit_values(std::int64_t bytes) { limits_.value_bytes = bytes; }

  [[nodiscard]] const std::vector<std::string>& set_up() const { return set_up_; }
  void replace_set_up(std::vector<std::string> set_up);
  /// Takes the word of the caller that the engine has just run this set-up.
  void adopt_set_up(std::vector<std::string> set_up);
  /// Returns the statements of the set-up that have left a setting changed, if the language has sorts.
  [[nodiscard]] const std::vector<std::string>& settings() const { return session_.settings; }
  /// Runs one more statement, which joins the set-up unless it is sure to have had no effect.
  Result extend(const std::string& statement);
  /// The catalog is valid until the set-up changes.
  const m::Catalog& catalog();

  /// Runs a statement that changes nothing.
  Result query(const std::string& statement);
  /// Asks the engine about its catalog, whatever the limits are. An error gives no rows.
  Rows describe(std::string_view question);
  /// Returns the CPU time that such statements take, or nothing if one of them fails.
  std::optional<double> time(std::span<const std::string> statements);
  std::vector<std::uint32_t> plan_features(const std::string& query);
  /// Returns false if the engine has no cache of compiled queries.
  bool cache_queries(bool is_on);

  /// Runs `preparation` and `queries`, and then restores the state: by `undo` or, if that is empty, as the
  /// engine's `Restoration` says.
  PreparedResults run_and_restore(std::span<const std::string> preparation,
                                  std::span<const std::string> queries, std::span<const std::string> undo);
  /// Runs statements on a new, empty database.
  std::vector<Result> run_from_scratch(std::span<const std::string> statements);
  /// Says whether every statement of a script succeeds on an empty database. There must be no set-up.
  bool accepts(std::string_view script);

 private:
  /// Runs the set-up if need be, and returns the result that spoiled it, if one did.
  std::optional<Result> build();
  /// With `is_guarded`, the statements themselves save an open transaction from their errors.
  std::vector<Result> run(std::span<const std::string> statements, bool is_guarded = false);
  [[nodiscard]] bool needs_savepoint() const {
    return session_.is_in_transaction && !traits_.restoration.savepoint.empty();
  }
  Result run_under_savepoint(const std::string& statement);
  [[nodiscard]] bool follows_session() const { return language().types.model == m::TypeModel::sorts; }
  void add_to_set_up(std::string statement);

  targets::sql::Engine& engine_;
  targets::sql::Limits limits_;
  const EngineTraits& traits_;
  Database* baseline_;
  std::vector<std::string> set_up_;
  Session session_;
  std::map<std::string, bool> agreements_;
  std::optional<m::Catalog> catalog_;
  bool built_ = false;
};

/// Adds the functions that a query like `Language::functions_query` lists.
void list_functions(Database& database, std::string_view query, m::FunctionCatalog& functions);
/// Asks an engine which parts of its language this release has.
m::Dialect probe_dialect(targets::sql::Engine& engine, const EngineTraits& traits);

}  // namespace emifuzz::oracles::sql
